#include <algorithm>
#include <ranges>

#include <ghostsim/sim/network.hpp>

namespace ghostsim::sim {
namespace {

/// What a loss costs at link level: about one resend.
constexpr Duration resend_delay = std::chrono::seconds(1);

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
    for (auto& [key, stream] : streams_) {
        stream.stalled_from = UINT64_MAX;
    }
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
    const std::uint64_t key = stream_key(link, envelope);
    Stream& stream = streams_[key];
    const Fate fate = scheduler.strategy().fate_of(key, stream.packet_count++, quality_of(link));
    const Obstacles::Strike strike = obstacles_.strike(link, envelope.carried);
    const bool is_dropped = fate.is_dropped || strike.drops;
    const Duration lag = fate.lag.value_or(Duration{}) + strike.delay;
    const Time due = std::max(stream.last_due, scheduler.now() + fate.latency + slowness);
    ++counts_.sent;
    counts_.bytes += envelope.bytes;

    if (level_ == NetworkLevel::link) {
        counts_.dropped += is_dropped ? 1 : 0;
        const Duration stall = lag + (is_dropped && !strike.persists ? resend_delay : Duration{});
        stream.last_due = std::max(due, scheduler.now() + fate.latency + stall);
        const Slot slot = add_flight(link, envelope, stream.last_due, scheduler);
        if (strike.persists) {
            stream.stalled_from = std::min(stream.stalled_from, flights_[slot].serial);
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

Network::Landing Network::land(Slot slot, bool overrides_hold, Scheduler& scheduler) {
    Flight& flight = flights_[slot];
    set_parked(flight, false);
    const std::optional<Time> cut_until = obstacles_.cut_until(flight.link, scheduler.now());
    bool must_wait =
        overrides_hold ? obstacles_.is_paused(flight.link.to) : obstacles_.is_held(flight.link);
    if (level_ == NetworkLevel::link) {
        const Stream& stream = streams_[stream_key(flight.link, flight.envelope)];
        const bool is_behind_parked = !overrides_hold && stream.parked_count > 0;
        must_wait =
            must_wait || cut_until || is_behind_parked || flight.serial >= stream.stalled_from;
        if (cut_until && *cut_until != Time::max() && !is_behind_parked) {
            scheduler.schedule(*cut_until, key_of(flight.link), scheduler.next_serial(),
                               Appointment::Kind::partition_lifts, 0);
        }
    }
    if (must_wait) {
        set_parked(flight, true);
        return Landing::parked;
    }
    counts_.dropped += cut_until ? 1 : 0;
    return cut_until ? Landing::lost : Landing::delivered;
}

void Network::free(Slot slot) {
    set_parked(flights_[slot], false);
    flights_[slot].serial = 0;
    free_slots_.push_back(slot);
}

std::vector<Slot> Network::in_flight(const LinkSet& links) const {
    std::vector<Slot> slots;
    for (Slot slot = 0; slot < flights_.size(); ++slot) {
        if (flights_[slot].serial != 0 && links.contains(flights_[slot].link)) {
            slots.push_back(slot);
        }
    }
    std::ranges::sort(slots, {}, [&](Slot slot) { return flights_[slot].serial; });
    return slots;
}

std::optional<Slot> Network::find_work() const {
    // Resends pile up behind a hold and fill the low slots, so start at the top and stop when only
    // they are left. At packet level, nothing but a hold parks a packet.
    const bool parked_are_held = level_ != NetworkLevel::link;
    std::size_t unseen =
        flights_.size() - free_slots_.size() - (parked_are_held ? parked_count_ : 0);
    for (Slot slot = slot_count(); unseen > 0;) {
        const Flight& flight = flights_[--slot];
        if (flight.serial == 0 || (flight.is_parked && parked_are_held)) {
            continue;
        }
        if (flight.envelope.effort == Effort::work &&
            !(flight.is_parked && obstacles_.is_held(flight.link))) {
            return slot;
        }
        --unseen;
    }
    return std::nullopt;
}

std::uint64_t Network::stream_key(Link link, const Envelope& envelope) const {
    return level_ == NetworkLevel::link ? scramble(key_of(link)) + envelope.channel : key_of(link);
}

const LinkQuality& Network::quality_of(Link link) const {
    for (const LinkOverride& exception : conditions_.overrides | std::views::reverse) {
        if (exception.links.contains(link)) {
            return exception.quality;
        }
    }
    return conditions_.quality;
}

Slot Network::add_flight(Link link, const Envelope& envelope, Time due, Scheduler& scheduler) {
    if (free_slots_.empty()) {
        free_slots_.push_back(static_cast<Slot>(flights_.size()));
        flights_.emplace_back();
    }
    const Slot slot = free_slots_.back();
    free_slots_.pop_back();
    flights_[slot] = {link, envelope, scheduler.next_serial()};
    scheduler.schedule(due, key_of(link), flights_[slot].serial, Appointment::Kind::packet, slot);
    return slot;
}

void Network::set_parked(Flight& flight, bool is_parked) {
    if (flight.is_parked == is_parked) {
        return;
    }
    flight.is_parked = is_parked;
    const int change = is_parked ? 1 : -1;
    parked_count_ += change;
    streams_[stream_key(flight.link, flight.envelope)].parked_count += change;
}

}  // namespace ghostsim::sim
