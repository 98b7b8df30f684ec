#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <boost/container/small_vector.hpp>
#include <boost/unordered/unordered_flat_map.hpp>

#include <ghostsim/sim/effort.hpp>
#include <ghostsim/sim/obstacles.hpp>
#include <ghostsim/sim/scheduler.hpp>
#include <ghostsim/sim/stream_table.hpp>

namespace ghostsim::sim {

/// All that the network can see of a packet.
struct Envelope {
    /// At link level, packets keep their order within a channel and only there.
    std::uint32_t channel = 0;
    MessageKinds carried = 0;
    Effort effort = Effort::work;
    /// Receiving it changes nothing, so it is no part of the state and its order is no choice.
    bool is_idle = false;
    /// Only counted.
    std::uint32_t bytes = 0;
};

/// Where the world keeps the contents of a packet in flight.
using Slot = std::uint32_t;
using Slots = boost::container::small_vector<Slot, 64>;
inline constexpr Slot no_slot = UINT32_MAX;

/// Holds the envelope's fields without its padding, as many flights must fit in the cache.
struct Flight {
    Link link;
    /// 0 while the slot is free.
    Serial serial = 0;
    std::uint32_t channel = 0;
    Effort effort = Effort::work;
    bool is_idle = false;
    /// It has arrived, and waits behind a hold or, at link level, behind a fault.
    bool is_parked = false;
    Slot next_free = no_slot;
    MessageKinds carried = 0;
};

struct NetworkCounts {
    std::uint64_t sent = 0;
    std::uint64_t dropped = 0;
    std::uint64_t duplicated = 0;
    std::uint64_t reordered = 0;
    std::uint64_t bytes = 0;
};

/// Decides when each packet arrives, if ever.
class Network {
public:
    /// A packet has no slot if it is lost, and two if it is duplicated.
    struct Launch {
        Slot original = no_slot;
        Slot copy = no_slot;
    };
    enum class Landing : std::uint8_t { delivered, lost, parked };

    explicit Network(NetworkLevel level) : level_(level) {}

    void set_conditions(const NetworkConditions& conditions) { conditions_ = conditions; }
    [[nodiscard]] Obstacles& obstacles() { return obstacles_; }
    [[nodiscard]] const Obstacles& obstacles() const { return obstacles_; }

    /// Ends partitions and lasting faults.
    void heal();
    /// Also ends holds, pending faults and every chance of a fault. Latencies stay.
    void end_faults();
    /// Tries the parked packets again, after obstacles were lifted.
    void unpark(Scheduler& scheduler);

    /// `slowness` is the receiver's, and adds to the latency.
    Launch launch(Link link, const Envelope& envelope, Duration slowness, Scheduler& scheduler);

    /// Packets that nothing can befall get their appointments in batches, so that the processor
    /// fetches their streams and draws their fates side by side. None of those that still lack one
    /// is due before this.
    [[nodiscard]] Time unscheduled_from() const { return unscheduled_from_; }
    /// Must be called before the clock gets there, and before the strategy changes.
    void schedule_batch(Scheduler& scheduler);

    /// What becomes of a packet that is due. With `overrides_hold`, only faults and pauses stop it.
    /// Unless it is parked, the caller takes the contents and frees the slot.
    Landing land(Slot slot, bool overrides_hold, Scheduler& scheduler) {
        const bool is_clear =
            blockages_.empty() && !obstacles_.has_holds() && !obstacles_.has_faults();
        return is_clear ? Landing::delivered
                        : land_among_obstacles(slot, overrides_hold, scheduler);
    }
    [[gnu::always_inline]] void free(Slot slot) {
        if (flights_[slot].is_parked) {
            set_parked(flights_[slot], false);
        }
        flights_[slot].serial = 0;
        flights_[slot].next_free = first_free_;
        first_free_ = slot;
        --flight_count_;
    }

    [[nodiscard]] const Flight& flight(Slot slot) const { return flights_[slot]; }

    [[nodiscard]] std::size_t flight_count() const { return flight_count_; }
    [[nodiscard]] Slot slot_count() const { return static_cast<Slot>(flights_.size()); }

    /// Those that pass the test, in the order of sending.
    template <class Test>
    [[nodiscard]] Slots in_flight(const Test& test) const {
        Slots slots;
        for (Slot slot = 0; slot < flights_.size(); ++slot) {
            if (flights_[slot].serial != 0 && test(flights_[slot])) {
                slots.push_back(slot);
            }
        }
        std::ranges::sort(slots, {}, [&](Slot slot) { return flights_[slot].serial; });
        return slots;
    }

    /// Any packet of work that is on its way, held links apart.
    [[nodiscard]] std::optional<Slot> find_work() const;
    [[nodiscard]] const NetworkCounts& counts() const { return counts_; }

private:
    /// Of a stream that has packets parked, or is stalled.
    struct Blockage {
        /// At link level, packets from this one on wait until the network is healed.
        Serial stalled_from = UINT64_MAX;
        std::uint32_t parked_count = 0;

        friend bool operator==(const Blockage&, const Blockage&) = default;
    };
    /// A packet that nothing can befall, as it was sent.
    struct Departure {
        std::uint64_t stream;
        std::uint64_t source;
        Serial serial;
        Slot slot;
        /// If it had no latency.
        Time arrival;
        Duration latency_min;
        Duration latency_max;
    };

    [[nodiscard]] std::uint64_t stream_key(Link link, std::uint32_t channel) const;
    [[nodiscard]] const LinkQuality& quality_of(Link link) const;
    Slot launch_in_batch(Link link, const Envelope& envelope, const LinkQuality& quality,
                         Duration slowness, Scheduler& scheduler);
    Launch launch_alone(Link link, const Envelope& envelope, const LinkQuality& quality,
                        Duration slowness, Scheduler& scheduler);
    void remind_of_lift(Time due, Link link, Scheduler& scheduler);
    Landing land_among_obstacles(Slot slot, bool overrides_hold, Scheduler& scheduler);
    Slot occupy_slot(Link link, const Envelope& envelope, Serial serial);
    Slot add_flight(Link link, const Envelope& envelope, Time due, Scheduler& scheduler);
    void set_parked(Flight& flight, bool is_parked);

    NetworkLevel level_;
    NetworkConditions conditions_;
    Obstacles obstacles_;
    StreamTable streams_;
    /// By stream.
    boost::unordered_flat_map<std::uint64_t, Blockage> blockages_;
    /// When a cut ends, and on which link, for each reminder that is still ahead.
    std::set<std::pair<Time, std::uint64_t>> lifts_;
    std::vector<Departure> batch_;
    Time unscheduled_from_ = Time::max();
    std::vector<Flight> flights_;
    /// The free slots form a list, through `Flight::next_free`.
    Slot first_free_ = no_slot;
    std::size_t flight_count_ = 0;
    std::size_t parked_count_ = 0;

    NetworkCounts counts_;
};

}  // namespace ghostsim::sim
