#include <algorithm>
#include <ranges>

#include <ghostsim/sim/expect.hpp>
#include <ghostsim/sim/network.hpp>

namespace ghostsim::sim {
namespace {

/// What a loss costs at link level: about one resend.
constexpr Duration resend_delay = std::chrono::seconds(1);

/// Enough to keep the memory busy, and few enough to stay in the nearest cache.
constexpr std::size_t departures_per_batch = 64;

/// Never 0 in its upper half, which keeps it apart from the nodes as a source of events.
std::uint64_t key_of(Link link) {
    return (index_of(link.from) + 1) << 32U | index_of(link.to);
}

void clear_chances(LinkQuality& quality) {
    quality = {.latency_min = quality.latency_min, .latency_max = quality.latency_max};
}

}  // namespace

void Network::heal() {
    obstacles_.heal();
    for (auto& [key, blockage] : blockages_) {
        blockage.stalled_from = UINT64_MAX;
    }
    erase_if(blockages_, [](const auto& entry) { return entry.second == Blockage{}; });
}

void Network::end_faults() {
    heal();
    obstacles_ = {};
    clear_chances(conditions_.quality);
    for (LinkOverride& exception : conditions_.overrides) {
        clear_chances(exception.quality);
    }
}

void Network::unpark(Scheduler& scheduler) {
    for (Slot slot = 0; parked_count_ > 0 && slot < flights_.size(); ++slot) {
        Flight& flight = flights_[slot];
        if (flight.is_parked && !obstacles_.is_held(flight.link)) {
            set_parked(flight, false);
            scheduler.schedule(scheduler.now(), key_of(flight.link), flight.serial,
                               Appointment::Kind::packet, slot);
        }
    }
}

Network::Launch Network::launch(Link link, const Envelope& envelope, Duration slowness,
                                Scheduler& scheduler) {
    ++counts_.sent;
    counts_.bytes += envelope.bytes;
    const LinkQuality& quality = quality_of(link);
    if (quality.is_faultless() && !obstacles_.has_faults() && scheduler.keeps_to_quality()) {
        return {.original = launch_in_batch(link, envelope, quality, slowness, scheduler)};
    }
    schedule_batch(scheduler);
    return launch_alone(link, envelope, quality, slowness, scheduler);
}

[[gnu::always_inline]] inline Slot Network::launch_in_batch(Link link, const Envelope& envelope,
                                                            const LinkQuality& quality,
                                                            Duration slowness,
                                                            Scheduler& scheduler) {
    const std::uint64_t stream = stream_key(link, envelope.channel);
    if (batch_.size() == departures_per_batch) {
        schedule_batch(scheduler);
    }
    const Serial serial = scheduler.next_serial();
    const Slot slot = occupy_slot(link, envelope, serial);
    const Time arrival = scheduler.now() + slowness;
    batch_.push_back(
        {stream, key_of(link), serial, slot, arrival, quality.latency_min, quality.latency_max});
    unscheduled_from_ = std::min(unscheduled_from_, arrival + quality.latency_min);
    return slot;
}

void Network::schedule_batch(Scheduler& scheduler) {
    if (streams_.outgrows_cache()) {
        for (const Departure& packet : batch_) {
            streams_.prefetch(packet.stream);
        }
    }
    for (const Departure& packet : batch_) {
        StreamTable::Entry& stream = streams_.count_packet(packet.stream);
        const Fate fate = scheduler.strategy().fate_of(stream.key, stream.packet_count - 1,
                                                       {packet.latency_min, packet.latency_max});
        expect(!fate.is_dropped && !fate.lag && !fate.echo && fate.latency >= packet.latency_min,
               "a strategy keeps to a link's quality if it says so");
        stream.last_due = std::max(stream.last_due, packet.arrival + fate.latency);
        scheduler.schedule(stream.last_due, packet.source, packet.serial, Appointment::Kind::packet,
                           packet.slot);
    }
    batch_.clear();
    unscheduled_from_ = Time::max();
}

Network::Launch Network::launch_alone(Link link, const Envelope& envelope,
                                      const LinkQuality& quality, Duration slowness,
                                      Scheduler& scheduler) {
    StreamTable::Entry& stream = streams_.count_packet(stream_key(link, envelope.channel));
    const Fate fate = scheduler.strategy().fate_of(stream.key, stream.packet_count - 1, quality);
    const Obstacles::Strike strike = obstacles_.strike(link, envelope.carried);
    const bool is_dropped = fate.is_dropped || strike.drops;
    const Duration lag = fate.lag.value_or(Duration{}) + strike.delay;
    const Time due = std::max(stream.last_due, scheduler.now() + fate.latency + slowness);

    if (level_ == NetworkLevel::link) {
        counts_.dropped += is_dropped ? 1 : 0;
        const Duration stall = lag + (is_dropped && !strike.persists ? resend_delay : Duration{});
        stream.last_due = std::max(due, scheduler.now() + fate.latency + stall);
        const Slot slot = add_flight(link, envelope, stream.last_due, scheduler);
        if (strike.persists) {
            Serial& stalled_from = blockages_[stream.key].stalled_from;
            stalled_from = std::min(stalled_from, flights_[slot].serial);
        }
        return {.original = slot};
    }

    if (is_dropped || obstacles_.cut_until(link, scheduler.now())) {
        ++counts_.dropped;
        return {};
    }
    stream.last_due = due;
    counts_.reordered += lag > Duration{} ? 1 : 0;
    Launch launch{.original = add_flight(link, envelope, due + lag, scheduler)};
    if (fate.echo || strike.duplicates) {
        ++counts_.duplicated;
        launch.copy = add_flight(link, envelope, due + fate.echo.value_or(Duration{}), scheduler);
    }
    return launch;
}

Network::Landing Network::land_among_obstacles(Slot slot, bool overrides_hold,
                                               Scheduler& scheduler) {
    Flight& flight = flights_[slot];
    set_parked(flight, false);
    const std::optional<Time> cut_until = obstacles_.cut_until(flight.link, scheduler.now());
    bool must_wait =
        overrides_hold ? obstacles_.is_paused(flight.link.to) : obstacles_.is_held(flight.link);
    if (level_ == NetworkLevel::link) {
        const auto found = blockages_.find(stream_key(flight.link, flight.channel));
        const Blockage blockage = found == blockages_.end() ? Blockage{} : found->second;
        const bool is_behind_parked = !overrides_hold && blockage.parked_count > 0;
        must_wait =
            must_wait || cut_until || is_behind_parked || flight.serial >= blockage.stalled_from;
        if (cut_until && *cut_until != Time::max() && !is_behind_parked) {
            remind_of_lift(*cut_until, flight.link, scheduler);
        }
    }
    if (must_wait) {
        set_parked(flight, true);
        return Landing::parked;
    }
    counts_.dropped += cut_until ? 1 : 0;
    return cut_until ? Landing::lost : Landing::delivered;
}

// Each reminder tries every parked packet again, so two for one moment would breed.
void Network::remind_of_lift(Time due, Link link, Scheduler& scheduler) {
    lifts_.erase(lifts_.begin(), lifts_.upper_bound({scheduler.now(), UINT64_MAX}));
    const Serial serial = scheduler.next_serial();
    if (lifts_.emplace(due, key_of(link)).second) {
        scheduler.schedule(due, key_of(link), serial, Appointment::Kind::partition_lifts, 0);
    }
}

std::optional<Slot> Network::find_work() const {
    // Resends pile up behind a hold and fill the low slots, so start at the top and stop when only
    // they are left. At packet level, nothing but a hold parks a packet.
    const bool parked_are_held = level_ != NetworkLevel::link;
    std::size_t unseen = flight_count_ - (parked_are_held ? parked_count_ : 0);
    for (Slot slot = slot_count(); unseen > 0;) {
        const Flight& flight = flights_[--slot];
        if (flight.serial == 0 || (flight.is_parked && parked_are_held)) {
            continue;
        }
        if (flight.effort == Effort::work &&
            !(flight.is_parked && obstacles_.is_held(flight.link))) {
            return slot;
        }
        --unseen;
    }
    return std::nullopt;
}

inline std::uint64_t Network::stream_key(Link link, std::uint32_t channel) const {
    return level_ == NetworkLevel::link ? scramble(key_of(link)) + channel : key_of(link);
}

inline const LinkQuality& Network::quality_of(Link link) const {
    for (const LinkOverride& exception : conditions_.overrides | std::views::reverse) {
        if (exception.links.contains(link)) {
            return exception.quality;
        }
    }
    return conditions_.quality;
}

[[gnu::always_inline]] inline Slot Network::occupy_slot(Link link, const Envelope& envelope,
                                                        Serial serial) {
    if (first_free_ == no_slot) {
        first_free_ = slot_count();
        flights_.resize(flights_.size() + 1);
    }
    const Slot slot = first_free_;
    Flight& flight = flights_[slot];
    first_free_ = flight.next_free;
    ++flight_count_;
    flight.link = link;
    flight.serial = serial;
    flight.channel = envelope.channel;
    flight.effort = envelope.effort;
    flight.is_idle = envelope.is_idle;
    flight.carried = envelope.carried;
    return slot;
}

Slot Network::add_flight(Link link, const Envelope& envelope, Time due, Scheduler& scheduler) {
    const Serial serial = scheduler.next_serial();
    const Slot slot = occupy_slot(link, envelope, serial);
    scheduler.schedule(due, key_of(link), serial, Appointment::Kind::packet, slot);
    return slot;
}

void Network::set_parked(Flight& flight, bool is_parked) {
    if (flight.is_parked == is_parked) {
        return;
    }
    flight.is_parked = is_parked;
    const int change = is_parked ? 1 : -1;
    parked_count_ += change;
    const auto blockage = blockages_.try_emplace(stream_key(flight.link, flight.channel)).first;
    blockage->second.parked_count += change;
    if (blockage->second == Blockage{}) {
        blockages_.erase(blockage);
    }
}

}  // namespace ghostsim::sim
