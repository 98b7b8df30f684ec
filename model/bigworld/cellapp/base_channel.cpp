#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Duration condemned_patience = std::chrono::seconds(60);

void discard_undispatched(const Turn& turn, Entity& entity) {
    for (const Message& lost : std::exchange(entity.real->undispatched, {})) {
        turn.report(Event::discard, lost, entity.replica.base);
    }
}

void receive_at_real(Turn& turn, Entity& entity, NodeId source, const Packet& packet) {
    const EntityHandle handle(entity);
    Messages& undispatched = entity.real->undispatched;
    for (const Shared<Messages>& messages : entity.real->channel.receive(packet, source, turn)) {
        undispatched.insert(undispatched.begin(), messages->rbegin(), messages->rend());
    }
    dispatch_from_base(turn, handle);
    // CHAN-7
    if (Entity* still_real = turn.find_real(handle);
        still_real != nullptr && !still_real->has_witness()) {
        send_to_base(turn, *still_real);
    }
}

// A condemned channel still acks, but dispatches nothing (CHAN-16).
void receive_at_condemned(Turn& turn, NodeId source, const Packet& packet) {
    const auto condemned = turn.app.condemned.find(packet.channel);
    if (condemned == turn.app.condemned.end()) {
        return;
    }
    Channel& channel = condemned->second;
    // FIX-22. The Base has reset its end since, so these are acks for another real's packets.
    if (precedes(channel.version(), packet.version) &&
        turn.keeps(Switch::drop_outdated_condemned)) {
        turn.app.condemned.erase(condemned);
        return;
    }
    channel.receive(packet, source, turn);
    channel.send(turn);
}

}  // namespace

void post_to_base(Turn& turn, Entity& entity, Message message) {
    if (!entity.has_base()) {
        return;
    }
    if (!entity.real->channel.has_unsent() || entity.has_witness()) {
        turn.app.unsent.push_back(entity.id);
        turn.arm(Timer::delayed_send, turn.now());
    }
    entity.real->channel.add(std::move(message), turn);
}

void send_to_base(Turn& turn, Entity& entity) {
    RealPart& real = *entity.real;
    const bool adds_packet = real.channel.has_unsent();
    real.channel.send(turn);
    if (adds_packet && real.channel.unacked_count() > turn.settings().window_overflow_threshold) {
        real.has_overflowed_window = true;
    }
}

void announce_current_cell(Turn& turn, Entity& entity) {
    if (entity.has_base()) {
        Channel& channel = entity.real->channel;
        channel.add({entity.id, entity.space, CurrentCell{turn.self(), channel.version()}}, turn);
    }
}

void receive_from_base(Turn& turn, NodeId source, const Packet& packet) {
    const EntityId id = packet.channel;
    Entity* entity = turn.find(id);
    if (entity == nullptr) {
        receive_at_condemned(turn, source, packet);
    } else if (entity->real) {
        // CHAN-20
        if (source == entity->replica.base || !turn.keeps(Switch::test_source)) {
            receive_at_real(turn, *entity, source, packet);
        }
    } else if (turn.keeps(Switch::forward_base_packets)) {
        turn.reach(Probe::base_packet_forwarded);  // FWD-4
        forward_to_real(turn, source,
                        {id, ForwardedBaseEntityPacket{source, std::make_shared<Packet>(packet)}});
    }
}

void dispatch_from_base(Turn& turn, EntityHandle handle) {
    for (Entity* entity = turn.find_real(handle);
         entity != nullptr && !entity->real->undispatched.empty();
         entity = turn.find_real(handle)) {
        const Message message = std::move(entity->real->undispatched.back());
        entity->real->undispatched.pop_back();
        turn.note_received(message);
        dispatch_real_only(turn, entity->replica.base, message);
        run_notices(turn);
    }
}

// CHAN-22. The engine acks the calls behind one that teleports, and then loses them (CHAN-26).
void prepare_base_channel_to_move(Turn& turn, Entity& entity) {
    send_to_base(turn, entity);
    if (!turn.keeps(Switch::carry_undispatched_calls)) {
        discard_undispatched(turn, entity);
    } else if (!entity.real->undispatched.empty()) {
        turn.reach(Probe::undispatched_calls_moved);
    }
}

// CHAN-16
void condemn_base_channel(Turn& turn, Entity& entity) {
    send_to_base(turn, entity);
    discard_undispatched(turn, entity);
    if (entity.real->channel.unacked_count() > 0 && turn.keeps(Switch::condemn_channel)) {
        entity.real->channel.condemn();
        turn.app.condemned.insert_or_assign(entity.id, std::move(entity.real->channel));
        turn.arm_periodic(Timer::condemned_sweep, condemned_patience);
    }
}

void report_window_overflow(Turn& turn, Entity& entity) {
    if (std::exchange(entity.real->has_overflowed_window, false)) {
        turn.reach(Probe::window_overflowed);
        run_callback(turn, entity.id, callback::on_window_overflow);
    }
}

void send_delayed_to_bases(Turn& turn) {
    for (const EntityId id : turn.app.unsent) {
        if (Entity* entity = turn.find_real(id)) {
            send_to_base(turn, *entity);
        }
    }
    turn.app.unsent.clear();
}

void resend_to_bases(Turn& turn) {
    for (auto& [id, entity] : turn.app.entities) {
        if (entity.real && !entity.has_witness() && entity.real->channel.unacked_count() > 0) {
            send_to_base(turn, entity);
        }
    }
    for (auto& [id, channel] : turn.app.condemned) {
        if (channel.unacked_count() > 0) {
            turn.reach(Probe::condemned_channel_resent);
            channel.send(turn);
        }
    }
}

void sweep_condemned(Turn& turn) {
    std::erase_if(turn.app.condemned, [&](const auto& entry) {
        const Channel& channel = entry.second;
        return channel.unacked_count() == 0 ||
               turn.now() - channel.last_activity() > condemned_patience;
    });
    if (!turn.app.condemned.empty()) {
        turn.arm_periodic(Timer::condemned_sweep, condemned_patience);
    }
}

}  // namespace ghostsim::bigworld
