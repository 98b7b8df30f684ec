#include <utility>

#include <ghostsim/model/epoch/base_app.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::epoch {
namespace {

void pass_on(const Base& base, EntityId id, Mail mail, const Turn& turn) {
    mail.is_via_base = true;
    if (base.address.host == no_node) {
        turn.report(
            {.event = Event::discard, .entity = id, .name = Mail::name, .id = mail.call_id()});
    } else {
        turn.send(base.address.host, id, mail);
    }
}

void post(Base& base, EntityId id, decltype(Mail::content) content, const Turn& turn) {
    pass_on(base, id, {turn.self(), ++base.address.sent, content}, turn);
}

void on_rebind(BaseApp& app, EntityId id, const Rebind& news, const Turn& turn) {
    Base& base = app.bases.at(id);
    if (!base.address.follow(news, turn)) {
        return;
    }
    for (const Mail& mail : std::exchange(base.parked, {})) {
        pass_on(base, id, mail, turn);
    }
    if (turn.settings().spec_of(id).has_base) {
        turn.report({.event = Event::base_route, .entity = id, .peer = news.host});
        if (news.host == no_node) {
            turn.run_script_on(app, id, turn.begin_callback(id, kit::callback::on_lose_cell));
        }
    }
}

Refusal call_from_base(BaseApp& app, const action::Call& call, const Turn& turn) {
    const EntityId id = call.entity;
    if (is_broadcast(call.to) || call.via) {
        return kit::direct_calls_only;
    }
    if (call.to == Party::base) {
        turn.run_call_on(app, id, turn.begin_call(call, route::local));
    } else if (call.to == Party::client) {
        turn.send(turn.settings().clients[index_of(id)], id,
                  kit::CallToClient{turn.begin_call(call, route::base_to_client)});
    } else if (app.bases.at(id).address.host == no_node) {
        return "the Base has no cell entity";
    } else {
        post(app.bases.at(id), id, turn.begin_call(call, route::base_to_cell), turn);
    }
    return std::nullopt;
}

}  // namespace

void BaseApp::create_entities(const Turn& turn) {
    for (std::size_t index = 0; index < turn.world().entities.size(); ++index) {
        const auto id = id_at<EntityId>(index);
        const EntitySpec& spec = turn.settings().spec_of(id);
        const NodeId host = spec.starts_with_cell ? turn.settings().first_hosts[index] : no_node;
        bases[id].address.host = host;
        if (spec.has_base && spec.starts_with_cell) {
            turn.report({.event = Event::base_create, .entity = id, .space = spec.space});
            turn.report({.event = Event::base_route, .entity = id, .peer = host});
        }
    }
}

void BaseApp::on_message(NodeId from, const Message& message, const Turn& turn) {
    const EntityId id = message.entity;
    Base& base = bases.at(id);
    const Overloaded cases{
        [&](const Rebind& news) { on_rebind(*this, id, news, turn); },
        [&](const Mail& mail) { pass_on(base, id, mail, turn); },
        [&](const Bounce& bounce) {
            if (from == base.address.host) {
                turn.reach(Probe::parked_at_base);
                base.parked.push_back(bounce.mail);
            } else {
                pass_on(base, id, bounce.mail, turn);
            }
        },
        [&](const kit::CallToBase& carrier) { turn.run_call_on(*this, id, carrier.call); },
        [&](const kit::ClientCall& carrier) {
            carrier.call.to == Party::base ? turn.run_call_on(*this, id, carrier.call)
                                           : post(base, id, carrier.call, turn);
        },
        [&](const kit::Steer& input) { post(base, id, input, turn); },
        [&](const kit::CallToClient& carrier) {
            turn.send(turn.settings().clients[index_of(id)], id, carrier);
        },
        [](const auto&) {},
    };
    std::visit(cases, message.body);
}

// The design has no restore.
void BaseApp::on_channel_closed(NodeId dead, const Turn& turn) {
    turn.report({.event = Event::death_declare, .peer = dead, .name = reason::daemon});
    turn.close(dead);
}

Refusal BaseApp::perform(const Action& action, const Turn& turn) {
    if (const auto* call = std::get_if<action::Call>(&action)) {
        return call_from_base(*this, *call, turn);
    }
    const auto* order = std::get_if<action::DestroyCellEntity>(&action);
    if (order == nullptr || bases.at(order->entity).address.host == no_node) {
        return order == nullptr ? "a Base cannot do that" : "the Base has no cell entity";
    }
    turn.report({.event = Event::base_doom, .entity = order->entity});
    post(bases.at(order->entity), order->entity, DestroyRequest{}, turn);
    return std::nullopt;
}

void BaseApp::describe(std::vector<EntityView>& views, NodeId /*self*/) const {
    for (const auto& [id, base] : bases) {
        views[index_of(id)].base_route = base.address.host;
    }
}

}  // namespace ghostsim::epoch
