#include <algorithm>
#include <memory>
#include <utility>

#include <ghostsim/model/handoff/client.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::handoff {
namespace {

void begin_session(Client& client, Session session, const Turn& turn) {
    client.session = session;
    client.view.clear();
    client.streamer = {client.player, client.sections.value};
    turn.cancel(Timer::frame, 0);
    turn.report({.event = session == 0 ? Event::client_logout : Event::client_login,
                 .entity = client.player});
    turn.send(turn.settings().front, client.player, Presence{session});
}

void update(Client& client, const Sighting& seen, const Turn& turn) {
    const auto known = client.view.find(seen.entity);
    if (known == client.view.end()) {
        return;
    }
    Sighting& held = known->second;
    if (std::exchange(held.version, seen.version) != seen.version) {
        held.space = seen.space;
        held.at = seen.at;
        turn.report({.event = Event::view_move,
                     .entity = seen.entity,
                     .version = seen.version,
                     .other = client.player,
                     .at = seen.at});
    }
    if (seen.entity == client.player) {
        client.streamer.look_from({seen.space, seen.at}, turn);
    }
    for (const auto& [id, property] : seen.values) {
        Sighting::Value* old = find_by(held.values, &Sighting::Value::id, id);
        if (old != nullptr && old->property.revision == property.revision) {
            continue;
        }
        (old == nullptr ? held.values.emplace_back() : *old) = {id, property};
        turn.report({.event = Event::property_copy,
                     .entity = seen.entity,
                     .name = turn.settings().spec_of(seen.entity).properties[index_of(id)].name,
                     .route = place::client,
                     .version = property.revision,
                     .state = kit::digest_of(property.value),
                     .other = client.player});
    }
}

// An enter of what it has already is ignored (RH-F1).
void enter(Client& client, const Sighting& seen, const Turn& turn) {
    const bool is_own = seen.entity == client.player;
    const bool is_new = client.view.try_emplace(seen.entity, seen.without_values()).second;
    if (is_new && !is_own) {
        turn.report({.event = Event::view_enter, .entity = seen.entity, .other = client.player});
    }
    if (is_new) {
        turn.report({.event = Event::view_create,
                     .entity = seen.entity,
                     .other = client.player,
                     .at = seen.at});
    }
    if (is_new || is_own) {
        update(client, seen, turn);
    }
}

}  // namespace

void Client::start(const Turn& turn) {
    sections.value = std::make_shared<std::vector<Section>>(sections_of(turn));
    const std::vector<NodeId>& clients = turn.settings().clients;
    if (*std::ranges::min_element(clients) == turn.self()) {
        declare(*sections.value, turn);
    }
}

void Client::on_message(NodeId /*from*/, const Message& message, const Turn& turn) {
    if (session == 0) {
        return;
    }
    bytes.value += message.size();
    message.body.visit(Overloaded{
        [&](const ViewEnter& news) {
            if (news.session == session) {
                enter(*this, *news.seen, turn);
            }
        },
        [&](const ViewUpdate& news) {
            if (news.session == session) {
                update(*this, *news.seen, turn);
            }
        },
        [&](const ViewLeave& news) {
            if (news.session == session && view.erase(news.other) > 0) {
                turn.report({.event = Event::view_leave, .entity = news.other, .other = player});
            }
        },
        [&](const Reconnect&) {
            view.clear();
            streamer.unpin(UINT64_MAX, turn);
            turn.report({.event = Event::view_reset, .entity = player});
        },
        [&](const Preload& order) { streamer.preload(order, turn); },
        [&](const Stay& stay) { streamer.unpin(stay.sid, turn); },
        [&](const Arrived& arrived) { on_arrived(arrived.sid, turn); },
        [&](const kit::CallToClient& carrier) { turn.run_call_on(*this, player, carrier.call); },
        [](const auto&) {},
    });
}

void Client::on_arrived(Sid sid, const Turn& turn) {
    streamer.arrive(sid, turn);
    if (turn.is_on(Option::awaits_switched)) {
        turn.send(turn.settings().front, player, Switched{sid});
    }
}

Refusal Client::perform(const Action& action, const Turn& turn) {
    const NodeId gateway = turn.settings().front;
    if (const auto* login = std::get_if<action::Login>(&action); login && login->entity == player) {
        begin_session(*this, ++last_session, turn);
        return std::nullopt;
    }
    if (session == 0) {
        return "the client is not logged in";
    }
    if (const auto* out = std::get_if<action::Logout>(&action); out && out->entity == player) {
        begin_session(*this, 0, turn);
        return std::nullopt;
    }
    if (const auto* move = std::get_if<action::Move>(&action); move && move->entity == player) {
        const kit::Steer wish{++turn.stage().last_id, move->to, move->speed};
        turn.report({.event = Event::input_send, .entity = player, .id = wish.id});
        turn.send(gateway, player, Input{0, wish});
        return std::nullopt;
    }
    const auto* call = std::get_if<action::Call>(&action);
    if (call == nullptr || call->entity != player || call->to > Party::base || call->via) {
        return call == nullptr ? kit::no_such_step : kit::own_calls_only;
    }
    const auto way = call->to == Party::cell ? route::client_to_cell : route::client_to_base;
    turn.send(gateway, player, Input{0, turn.begin_call(*call, way, no_node, player)});
    return std::nullopt;
}

void Client::describe(std::vector<EntityView>& views, NodeId /*self*/) const {
    EntityView& own = views[index_of(player)];
    own.client_bytes = bytes.value;
    if (session == 0) {
        return;
    }
    own.view.emplace();
    for (const auto& [id, seen] : view) {
        Sighted& sighted = own.view->emplace_back(Sighted{id, seen.at});
        for (const auto& [property, held] : seen.values) {
            sighted.properties.resize(std::max(sighted.properties.size(), index_of(property) + 1));
            sighted.properties[index_of(property)] = held.value;
        }
    }
}

}  // namespace ghostsim::handoff
