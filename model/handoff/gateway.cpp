
#include <ghostsim/model/handoff/gateway.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::handoff {
namespace {

void on_client_input(Gateway& gateway, EntityId id, const Input& input, const Turn& turn) {
    Record& record = gateway.records[index_of(id)];
    if (const auto* call = std::get_if<kit::Call>(&input.content);
        call != nullptr && call->to == Party::base) {
        turn.run_call_on(gateway, id, *call);
    } else {
        post_input(record, id, input.content, turn);
    }
}

void on_gone(Record& record, EntityId id, const Turn& turn) {
    reroute(record, id, no_node, turn);
    record.queue.clear();
    record.downlink.reset(record.downlink.session());
    tell_client(record, id, Reconnect{}, turn);
}

void on_entity_message(Gateway& gateway, NodeId from, const Message& message, const Turn& turn) {
    const EntityId id = message.entity;
    Record& record = gateway.records[index_of(id)];
    const auto to_owner = [&] {
        if (record.owner != no_node) {
            turn.send(record.owner, id, message.body);
        }
    };
    const auto to_client = [&] { tell_client(record, id, message.body, turn); };
    message.body.visit(Overloaded{
        [&](const Presence& presence) {
            record.downlink.reset(presence.session);
            post_input(record, id, presence, turn);
        },
        [&](const Input& input) { on_client_input(gateway, id, input, turn); },
        [&](const Applied& ack) {
            std::erase_if(record.queue,
                          [&](const Input& each) { return each.number <= ack.number; });
        },
        [&](const Write& write) { pass_write(record, id, write.call, turn); },
        [&](const kit::CallToBase& carrier) { turn.run_call_on(gateway, id, carrier.call); },
        [&](const Hold& hold) { on_hold(record, id, from, hold, turn); },
        [&](const Claim& claim) { on_claim(record, id, from, claim, turn); },
        [&](const Route& route) { on_route(record, id, route, turn); },
        [&](const Resume&) { abort_attempt(record, id, turn); },
        [&](const Abort& abort) {
            if (abort.sid == record.sid) {
                abort_attempt(record, id, turn);
            }
        },
        [&](const Gone&) { on_gone(record, id, turn); },
        [&](const Loaded& row) { on_loaded(gateway, id, row, turn); },
        [&](const Done&) { to_owner(); },
        [&](const Switched&) { to_owner(); },
        [&](const Preload&) { to_client(); },
        [&](const Begin&) { to_client(); },
        [&](const Stay&) { to_client(); },
        [&](const kit::CallToClient&) { to_client(); },
        [&](const auto&) { record.downlink.take(from, record.owner, message, turn); },
    });
}

}  // namespace

void Gateway::start(const Turn& turn) {
    records.resize(turn.world().entities.size());
    map = kit::first_map(turn.settings());
    if (turn.is_on(Option::region_timeout)) {
        check_silence(*this, turn);
    }
}

void Gateway::create_entities(const Turn& turn) {
    for (std::size_t index = 0; index < records.size(); ++index) {
        const auto id = id_at<EntityId>(index);
        if (const EntitySpec& spec = turn.settings().spec_of(id); spec.starts_with_cell) {
            turn.report({.event = Event::base_create, .entity = id, .space = spec.space});
            reroute(records[index], id, turn.settings().first_hosts[index], turn);
        }
    }
}

void Gateway::on_message(NodeId from, const Message& message, const Turn& turn) {
    if (message.entity != no_entity) {
        on_entity_message(*this, from, message, turn);
    } else if (const auto* update = message.body.get_if<kit::MapUpdate>()) {
        map = update->map;
    } else if (has_cast_out(from)) {
        turn.reach(Probe::outcast_killed);
        turn.send_datagram(from, Kill{});
    } else {
        last_heard.value[from] = turn.clock();
    }
}

void Gateway::on_timer(sim::TimerId timer, const Turn& turn) {
    const EntityId id{timer.key};
    if (is(timer, Timer::heartbeat)) {
        check_silence(*this, turn);
    } else if (is(timer, Timer::frame)) {
        records[index_of(id)].downlink.on_frame(id, turn);
    } else {
        turn.reach(Probe::gateway_aborted);
        abort_attempt(records[index_of(id)], id, turn);
    }
}

void Gateway::on_channel_closed(NodeId region, const Turn& turn) {
    declare_dead(*this, region, reason::daemon, turn);
}

// The services behind the gateway stand in for a Base.
Refusal Gateway::perform(const Action& action, const Turn& turn) {
    const auto* call = std::get_if<action::Call>(&action);
    if (call == nullptr || is_broadcast(call->to) || call->via) {
        return "the gateway only calls an entity or its client, directly";
    }
    const EntityId id = call->entity;
    Record& record = records[index_of(id)];
    if (call->to == Party::base) {
        turn.run_call_on(*this, id, turn.begin_call(*call, route::local));
    } else if (call->to == Party::client) {
        tell_client(record, id, kit::CallToClient{turn.begin_call(*call, route::via_to_client)},
                    turn);
    } else if (record.owner == no_node && !record.is_loading) {
        return "the entity has no real";
    } else {
        post_input(record, id, turn.begin_call(*call, route::base_to_cell), turn);
    }
    return std::nullopt;
}

void Gateway::describe(std::vector<EntityView>& views, NodeId /*self*/) const {
    for (std::size_t index = 0; index < records.size(); ++index) {
        views[index].base_route = records[index].owner;
    }
}

}  // namespace ghostsim::handoff
