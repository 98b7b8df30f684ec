// A player's input, and others' writes: RH-3, RH-31, RH-32 and RH-36.

#include <ghostsim/model/handoff/region.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::handoff {

Refusal RegionTurn::call(const action::Call& call) {
    const EntityId id = call.entity;
    if (is_broadcast(call.to) || call.via) {
        return kit::direct_calls_only;
    }
    if (call.to == Party::base) {
        turn_.send(gateway(), id, kit::CallToBase{turn_.begin_call(call, route::app_to_base)});
    } else if (call.to == Party::client) {
        turn_.send(gateway(), id, kit::CallToClient{turn_.begin_call(call, route::via_to_client)});
    } else if (find(id) != nullptr) {
        on_write(turn_.self(), id, turn_.begin_call(call, route::mailbox));
    } else {
        const Shared<Sighting> seen = region_.hearsay.latest(id);
        const bool is_seen = seen && seen->owner != turn_.self() && !turn_.is_closed(seen->owner);
        const NodeId address = is_seen ? seen->owner : gateway();
        turn_.send(address, id, Write{turn_.begin_call(call, route::mailbox, address)});
    }
    return std::nullopt;
}

void RegionTurn::on_input(NodeId from, EntityId id, const Input& input) {
    Copy* copy = find(id);
    if (copy == nullptr) {
        discard(from, id, input, turn_);
        return;
    }
    const bool is_outside_queue =
        std::holds_alternative<Presence>(input.content) && !turn_.keeps(Switch::logout_as_input);
    if (copy->is_playing() || is_outside_queue) {
        apply(id, *copy, input);
        return;
    }
    if (const auto* call = std::get_if<kit::Call>(&input.content);
        call != nullptr && !copy->arrival && !turn_.keeps(Switch::atomic_switch)) {
        (void)turn_.admit_call(id, *call);
    }
    if (input.number != 0 && !copy->arrival) {
        return;  // The gateway has it still.
    }
    if (input.number != 0 || std::ssize(copy->ring) < turn_.option(Option::queue_size)) {
        copy->ring.push_back(input);
    } else {
        discard(from, id, input, turn_);
    }
}

void RegionTurn::apply(EntityId id, Copy& copy, const Input& input) {
    if (input.number != 0) {
        if (input.number != copy.player.last_input + 1) {
            return;
        }
        copy.player.last_input = input.number;
        turn_.send(gateway(), id, Applied{input.number}, kit::Effort::housekeeping);
    }
    const Overloaded cases{
        [&](const kit::Call& call) { run_call(id, call); },
        [&](const kit::Steer& wish) { steer(id, wish); },
        [&](const Presence& presence) { set_session(id, copy, presence.session); },
        [](std::monostate) {},
    };
    std::visit(cases, input.content);
}

void RegionTurn::set_session(EntityId id, Copy& copy, Session session) {
    copy.player.session = session;
    copy.view = {};
    news_.insert(id);
    if (session != 0) {
        report_witness(id);
    } else if (turn_.settings().spec_of(id).has_client()) {
        turn_.report({.event = Event::witness_stop, .entity = id});
    }
    // The connection that was to send Done has gone.
    if (copy.attempt && copy.attempt->awaits_done) {
        end_preload(id, copy);
    }
}

void RegionTurn::on_write(NodeId from, EntityId id, const kit::Call& call) {
    Copy* copy = find(id);
    const auto staged = region_.staged.find(id);
    const auto successor = region_.successors.find(id);
    const bool has_successor =
        successor != region_.successors.end() && !turn_.is_closed(successor->second);
    if (copy != nullptr && copy->is_real) {
        run_call(id, call);
    } else if (!turn_.keeps(Switch::queue_writes) ||
               (copy == nullptr && staged == region_.staged.end() && !has_successor &&
                from == gateway())) {
        report_discard(from, id, Write::name, call.id, turn_);
    } else if (copy != nullptr || staged != region_.staged.end()) {
        turn_.reach(Probe::write_queued);
        (copy != nullptr ? copy->writes : staged->second.writes).push_back(call);
    } else {
        turn_.reach(Probe::write_forwarded);
        forward(has_successor ? successor->second : gateway(), id, call, turn_);
    }
}

void RegionTurn::replay(EntityId id, const std::vector<Input>& inputs,
                        const std::vector<kit::Call>& writes) {
    for (const Input& input : inputs) {
        turn_.keeps(Switch::replay_input) ? on_input(gateway(), id, input)
                                          : discard(gateway(), id, input, turn_);
    }
    for (const kit::Call& call : writes) {
        on_write(turn_.self(), id, call);
    }
}

}  // namespace ghostsim::handoff
