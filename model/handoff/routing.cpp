// Where a player's input goes, and who decides that: RH-1, RH-3, RH-8, RH-30 and RH-31.

#include <utility>

#include <ghostsim/model/handoff/gateway.hpp>

namespace ghostsim::handoff {
namespace {

void switch_to(Record& record, EntityId id, const Route& route, const Turn& turn) {
    record.target = no_node;
    record.epoch = std::max(record.epoch, static_cast<Epoch>(route.version >> 32U));
    record.handoff_version = route.version;
    record.handoff_entry = route.entry;
    reroute(record, id, route.target, turn);
    tell_client(record, id, Arrived{route.sid}, turn);
    record.downlink.on_rerouted(route.target, turn);
    release_queue(record, id, turn);
}

void announce(const Record& record, EntityId id, bool is_commit, const Turn& turn) {
    turn.cancel(Timer::decision, id);
    for (const NodeId region : {record.owner, record.target}) {
        turn.send(region, id, Decision{record.sid, is_commit});
    }
}

}  // namespace

void reroute(Record& record, EntityId id, NodeId owner, const Turn& turn) {
    record.owner = owner;
    turn.report({.event = Event::base_route, .entity = id, .peer = owner});
}

void tell_client(const Record& record, EntityId id, Body body, const Turn& turn) {
    if (record.downlink.session() != 0) {
        turn.send(turn.settings().clients[index_of(id)], id, std::move(body));
    }
}

void post_input(Record& record, EntityId id, decltype(Input::content) content, const Turn& turn) {
    Input input{0, content};
    const bool is_presence = std::holds_alternative<Presence>(content);
    const bool is_numbered = turn.keeps(Switch::number_inputs);
    const bool skips_queue = is_presence && !turn.keeps(Switch::logout_as_input);
    if (record.owner == no_node && (!record.is_loading || skips_queue)) {
        discard(no_node, id, input, turn);
    } else if (skips_queue || (!is_numbered && !record.is_held())) {
        turn.send(record.owner, id, input);
    } else if (!is_presence && std::ssize(record.queue) >= turn.option(Option::queue_size)) {
        turn.reach(Probe::queue_full);
        if (const auto* call = std::get_if<kit::Call>(&content); call != nullptr && is_numbered) {
            turn.report({.event = Event::call_refuse,
                         .entity = id,
                         .name = call->name,
                         .route = call->route,
                         .id = call->id});
        } else {
            discard(no_node, id, input, turn);
        }
    } else {
        input.number = is_numbered ? ++record.last_input : 0;
        record.queue.push_back(input);
        if (!record.is_held()) {
            turn.send(record.owner, id, input);
        }
    }
}

void release_queue(Record& record, EntityId id, const Turn& turn) {
    for (Input& input : record.queue) {
        turn.reach(Probe::input_replayed);
        if (!turn.keeps(Switch::replay_input)) {
            input.content = {};
        }
        turn.send(record.owner, id, input);
    }
    if (!turn.keeps(Switch::number_inputs)) {
        record.queue.clear();
    }
}

// RH-32
void pass_write(Record& record, EntityId id, const kit::Call& call, const Turn& turn) {
    if (record.is_loading) {
        record.writes.push_back(call);
    } else if (record.owner == no_node) {
        report_discard(no_node, id, Write::name, call.id, turn);
    } else {
        forward(record.owner, id, call, turn);
    }
}

void on_hold(Record& record, EntityId id, NodeId from, const Hold& hold, const Turn& turn) {
    const bool decides = turn.keeps(Switch::one_decider);
    if (decides && from != record.owner) {
        return;
    }
    record.sid = std::max(record.sid, hold.sid);
    record.target = hold.target;
    if (!decides) {
        return;
    }
    turn.arm(Timer::decision, id, turn.duration(Option::decision_timeout));
    const auto early = std::exchange(record.early_claim, std::nullopt);
    if (turn.is_closed(hold.target)) {
        abort_attempt(record, id, turn);
    }
    if (early) {
        on_claim(record, id, early->first, early->second, turn);
    }
}

void on_claim(Record& record, EntityId id, NodeId from, const Claim& claim, const Turn& turn) {
    if (claim.sid > record.sid && record.owner != no_node) {
        turn.reach(Probe::claim_before_hold);
        record.early_claim = {from, claim};
    } else if (claim.sid == record.sid && from == record.target) {
        announce(record, id, true, turn);
        switch_to(record, id, {claim.sid, from, claim.version, claim.entry}, turn);
    } else {
        turn.reach(Probe::claim_lost);
        turn.send(from, id, Decision{claim.sid, false});
    }
}

void on_route(Record& record, EntityId id, const Route& route, const Turn& turn) {
    if (!record.is_loading) {
        switch_to(record, id, route, turn);
    }
}

void abort_attempt(Record& record, EntityId id, const Turn& turn) {
    if (record.target == no_node) {
        return;
    }
    if (turn.keeps(Switch::one_decider)) {
        announce(record, id, false, turn);
    }
    record.target = no_node;
    if (record.owner != no_node && !turn.is_closed(record.owner)) {
        release_queue(record, id, turn);
    }
}

}  // namespace ghostsim::handoff
