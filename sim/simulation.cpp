#include <algorithm>
#include <tuple>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/simulation.hpp>

namespace ghostsim::sim {

Simulation::Simulation(std::size_t node_count, NetworkLevel level,
                       std::shared_ptr<const Strategy> strategy)
    : scheduler_(std::move(strategy)),
      network_(level),
      timers_(node_count),
      machines_(node_count),
      choice_counts_(node_count) {}

bool Simulation::step(Time limit) {
    const std::optional<Appointment> next = scheduler_.advance(limit);
    if (!next) {
        return false;
    }
    switch (next->kind) {
        case Appointment::Kind::packet:
            if (const Flight& flight = network_.flight(next->subject);
                flight.serial == next->serial() && !flight.is_parked) {
                land(next->subject, false);
            }
            break;
        case Appointment::Kind::timer:
            if (is_paused(NodeId{next->subject})) {
                break;
            }
            if (const std::optional<TimerId> timer = timers_.take(*next)) {
                note_event(next->subject, timer->kind);
                run_timer(NodeId{next->subject}, *timer);
            }
            break;
        case Appointment::Kind::partition_lifts:
            network_.unpark(scheduler_);
            break;
    }
    return true;
}

void Simulation::release(const LinkSet& links) {
    network_.obstacles().release(links);
    network_.unpark(scheduler_);
}

void Simulation::heal() {
    network_.heal();
    network_.unpark(scheduler_);
}

void Simulation::end_faults() {
    for (std::size_t index = 0; index < node_count(); ++index) {
        if (is_paused(id_at<NodeId>(index))) {
            set_paused(id_at<NodeId>(index), false);
        }
        machines_[index].lag = {};
        machines_[index].drift_by(0, now());
    }
    network_.end_faults();
    network_.unpark(scheduler_);
}

void Simulation::set_paused(NodeId node, bool is_paused) {
    network_.obstacles().set_paused(node, is_paused);
    if (!is_paused) {
        timers_.catch_up(node, scheduler_);
        network_.unpark(scheduler_);
    }
}

void Simulation::lose_packets_from(NodeId node) {
    for (const Slot slot : network_.in_flight({{.nodes = {node}}, {.is_everyone = true}})) {
        const Link link = link_of(slot);
        network_.free(slot);
        lose_packet(slot, link);
    }
}

void Simulation::flush_senders(const LinkSet& links) {
    for (std::size_t index = 0; index < node_count(); ++index) {
        if (links.from.contains(id_at<NodeId>(index))) {
            flush(id_at<NodeId>(index));
        }
    }
}

void Simulation::deliver(const LinkSet& links, std::optional<std::uint32_t> work_count) {
    flush_senders(links);
    // A repeat, or a packet that only joins a buffer, neither handles nor sends a message.
    const auto work_done = [&] { return message_counts_.work + last_message_id_; };
    std::uint32_t left = work_count.value_or(UINT32_MAX);
    for (const Slot slot : network_.in_flight(links)) {
        if (left == 0) {
            break;
        }
        const std::uint64_t before = work_done();
        land(slot, true);
        left -= work_done() != before ? 1 : 0;
    }
}

void Simulation::deliver_on(std::uint32_t channel, const LinkSet& links,
                            std::optional<std::uint32_t> packet_count) {
    flush_senders(links);
    std::uint32_t left = packet_count.value_or(UINT32_MAX);
    for (const Slot slot : network_.in_flight(links)) {
        if (const Envelope envelope = network_.flight(slot).envelope;
            left > 0 && envelope.channel == channel) {
            land(slot, true);
            left -= envelope.is_idle ? 0 : 1;
        }
    }
}

std::vector<Lane> Simulation::busy_lanes() const {
    const auto key_of = [](const Lane& lane) {
        return std::tuple(lane.link.to, lane.link.from, lane.channel);
    };
    std::vector<Lane> lanes;
    for (Slot slot = 0; slot < network_.slot_count(); ++slot) {
        const Flight& flight = network_.flight(slot);
        if (flight.serial == 0 || flight.envelope.is_idle) {
            continue;
        }
        const Lane lane{flight.link, flight.envelope.channel};
        auto place = std::ranges::lower_bound(lanes, key_of(lane), {}, key_of);
        if (place == lanes.end() || key_of(*place) != key_of(lane)) {
            place = lanes.insert(place, lane);
        }
        place->carried |= flight.envelope.carried;
    }
    return lanes;
}

bool Simulation::fire(NodeId node, std::uint32_t timer_kind) {
    const std::vector<TimerId> armed = timers_.by_deadline(node);
    const auto timer = std::ranges::find(armed, timer_kind, &TimerId::kind);
    if (timer == armed.end() || is_paused(node)) {
        return false;
    }
    timers_.cancel(node, *timer);
    note_event(index_of(node), timer_kind);
    fired_timer_ = timer_kind;
    run_timer(node, *timer);
    fired_timer_.reset();
    return true;
}

void Simulation::serialise(Writer& writer) const {
    serialise_nodes(writer);
    for (std::size_t index = 0; index < node_count(); ++index) {
        writer(timers_.by_deadline(id_at<NodeId>(index)));
    }
    // Only the order within a channel is state: channels have none between them.
    std::vector<Slot> slots = network_.in_flight({{.is_everyone = true}, {.is_everyone = true}});
    std::erase_if(slots, [&](Slot slot) { return network_.flight(slot).envelope.is_idle; });
    std::ranges::stable_sort(slots, {}, [&](Slot slot) {
        return std::pair(network_.flight(slot).link, network_.flight(slot).envelope.channel);
    });
    writer(slots.size());
    for (const Slot slot : slots) {
        writer(network_.flight(slot).link);
        serialise_packet(slot, writer);
    }
}

void Simulation::land(Slot slot, bool overrides_hold) {
    const Network::Landing landing = network_.land(slot, overrides_hold, scheduler_);
    if (landing == Network::Landing::parked) {
        return;
    }
    const Flight flight = network_.flight(slot);
    network_.free(slot);
    if (landing == Network::Landing::lost) {
        lose_packet(slot, flight.link);
        return;
    }
    note_event(index_of(flight.link.from) << 32U | index_of(flight.link.to), flight.serial);
    receive_packet(slot, flight.link);
}

void Simulation::note_event(std::uint64_t place, std::uint64_t what) {
    digest_.add(now().count());
    digest_.add(place);
    digest_.add(what);
}

}  // namespace ghostsim::sim
