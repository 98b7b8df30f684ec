#include <algorithm>
#include <tuple>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/simulation.hpp>

namespace ghostsim::sim {
namespace {

/// So many packets stay in the nearest cache, and need no prefetching.
constexpr std::size_t cached_flights_max = 256;

}  // namespace

Simulation::Simulation(std::size_t node_count, NetworkLevel level,
                       std::shared_ptr<const Strategy> strategy)
    : scheduler_(std::move(strategy)),
      network_(level),
      timers_(node_count),
      machines_(node_count),
      choice_counts_(node_count) {}

bool Simulation::step(Time limit) {
    while (true) {
        const Time unscheduled = network_.unscheduled_from();
        const bool is_complete = unscheduled > limit || unscheduled == Time::max();
        if (unscheduled > now() || is_complete) {
            if (const std::optional<Appointment> next =
                    scheduler_.advance(is_complete ? limit : unscheduled - Duration{1})) {
                if (network_.flight_count() > cached_flights_max) {
                    prefetch_upcoming();
                }
                handle(*next);
                return true;
            }
        }
        if (is_complete) {
            return false;
        }
        network_.schedule_batch(scheduler_);
    }
}

void Simulation::prefetch_upcoming() const {
    if (const Appointment* upcoming = scheduler_.upcoming();
        upcoming != nullptr && upcoming->kind == Appointment::Kind::packet) {
        __builtin_prefetch(&network_.flight(upcoming->subject));
        __builtin_prefetch(&network_.flight(upcoming->subject).next_free);
        prefetch_packet(upcoming->subject);
    }
}

[[gnu::always_inline]] inline void Simulation::handle(const Appointment& appointment) {
    switch (appointment.kind) {
        case Appointment::Kind::packet:
            if (const Flight& flight = network_.flight(appointment.subject);
                flight.serial == appointment.serial() && !flight.is_parked) {
                land(appointment.subject, false);
            }
            break;
        case Appointment::Kind::timer:
            if (is_paused(NodeId{appointment.subject})) {
                break;
            }
            if (const std::optional<TimerId> timer = timers_.take(appointment)) {
                note_event(appointment.subject, timer->kind);
                run_timer(NodeId{appointment.subject}, *timer);
            }
            break;
        case Appointment::Kind::partition_lifts:
            network_.unpark(scheduler_);
            break;
    }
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
    const auto is_lost = [&](const Flight& flight) { return flight.link.from == node; };
    for (const Slot slot : network_.in_flight(is_lost)) {
        const Link link = link_of(slot);
        network_.free(slot);
        lose_packet(slot, link);
    }
}

void Simulation::flush_senders(const LinkSet& links) {
    if (links.from.is_everyone) {
        for (std::size_t index = 0; index < node_count(); ++index) {
            flush(id_at<NodeId>(index));
        }
        return;
    }
    boost::container::small_vector<NodeId, 8> senders(links.from.nodes.begin(),
                                                      links.from.nodes.end());
    std::ranges::sort(senders);
    senders.erase(std::ranges::unique(senders).begin(), senders.end());
    for (const NodeId sender : senders) {
        if (index_of(sender) < node_count()) {
            flush(sender);
        }
    }
}

void Simulation::deliver(const LinkSet& links, std::optional<std::uint32_t> work_count) {
    flush_senders(links);
    // A repeat, or a packet that only joins a buffer, neither handles nor sends a message.
    const auto work_done = [&] { return message_counts_.work + last_message_id_; };
    std::uint32_t left = work_count.value_or(UINT32_MAX);
    const auto is_meant = [&](const Flight& flight) { return links.contains(flight.link); };
    for (const Slot slot : network_.in_flight(is_meant)) {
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
    const auto is_meant = [&](const Flight& flight) {
        return flight.channel == channel && links.contains(flight.link);
    };
    land_in_turn(network_.in_flight(is_meant), packet_count);
}

void Simulation::deliver_on(const Lane& lane, std::optional<std::uint32_t> packet_count) {
    flush(lane.link.from);
    const auto is_meant = [&](const Flight& flight) {
        return flight.channel == lane.channel && flight.link == lane.link;
    };
    land_in_turn(network_.in_flight(is_meant), packet_count);
}

void Simulation::land_in_turn(const Slots& slots, std::optional<std::uint32_t> packet_count) {
    std::uint32_t left = packet_count.value_or(UINT32_MAX);
    for (const Slot slot : slots) {
        if (left == 0) {
            break;
        }
        left -= network_.flight(slot).is_idle ? 0 : 1;
        land(slot, true);
    }
}

Lanes Simulation::busy_lanes() const {
    const auto key_of = [](const Lane& lane) {
        return std::tuple(lane.link.to, lane.link.from, lane.channel);
    };
    Lanes lanes;
    for (Slot slot = 0; slot < network_.slot_count(); ++slot) {
        const Flight& flight = network_.flight(slot);
        if (flight.serial == 0 || flight.is_idle) {
            continue;
        }
        const Lane lane{flight.link, flight.channel};
        auto place = std::ranges::lower_bound(lanes, key_of(lane), {}, key_of);
        if (place == lanes.end() || key_of(*place) != key_of(lane)) {
            place = lanes.insert(place, lane);
        }
        place->carried |= flight.carried;
    }
    return lanes;
}

bool Simulation::fire(NodeId node, std::uint32_t timer_kind) {
    const TimerIds armed = timers_.by_deadline(node);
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
    Slots slots = network_.in_flight([](const Flight& flight) { return !flight.is_idle; });
    std::ranges::sort(slots, {}, [&](Slot slot) {
        const Flight& flight = network_.flight(slot);
        return std::tuple(flight.link, flight.channel, flight.serial);
    });
    writer(slots.size());
    for (const Slot slot : slots) {
        writer(network_.flight(slot).link);
        serialise_packet(slot, writer);
    }
}

[[gnu::always_inline]] inline void Simulation::land(Slot slot, bool overrides_hold) {
    const Network::Landing landing = network_.land(slot, overrides_hold, scheduler_);
    if (landing == Network::Landing::parked) {
        return;
    }
    const Link link = link_of(slot);
    const Serial serial = network_.flight(slot).serial;
    network_.free(slot);
    if (landing == Network::Landing::lost) {
        lose_packet(slot, link);
        return;
    }
    note_event(index_of(link.from) << 32U | index_of(link.to), serial);
    receive_packet(slot, link);
}

inline void Simulation::note_event(std::uint64_t place, std::uint64_t what) {
    digest_.add(now().count());
    digest_.add(place);
    digest_.add(what);
}

}  // namespace ghostsim::sim
