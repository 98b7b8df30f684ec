#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <ghostsim/sim/obstacles.hpp>
#include <ghostsim/sim/scheduler.hpp>
#include <ghostsim/sim/timers.hpp>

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

struct Flight {
    Link link;
    Envelope envelope;
    /// 0 while the slot is free.
    Serial serial = 0;
    /// It has arrived, and waits behind a hold or, at link level, behind a fault.
    bool is_parked = false;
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
        std::optional<Slot> original;
        std::optional<Slot> copy;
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

    /// What becomes of a packet that is due. With `overrides_hold`, only faults and pauses stop it.
    /// Unless it is parked, the caller takes the contents and frees the slot.
    Landing land(Slot slot, bool overrides_hold, Scheduler& scheduler);
    void free(Slot slot);

    [[nodiscard]] const Flight& flight(Slot slot) const { return flights_[slot]; }

    [[nodiscard]] Slot slot_count() const { return static_cast<Slot>(flights_.size()); }

    /// In the order of sending.
    [[nodiscard]] std::vector<Slot> in_flight(const LinkSet& links) const;

    /// Any packet of work that is on its way, held links apart.
    [[nodiscard]] std::optional<Slot> find_work() const;
    [[nodiscard]] const NetworkCounts& counts() const { return counts_; }

private:
    /// A link, or at link level one channel on a link.
    struct Stream {
        std::uint64_t packet_count = 0;
        Time last_due{};
        /// At link level, packets from this one on wait until the network is healed.
        Serial stalled_from = UINT64_MAX;
        std::uint32_t parked_count = 0;
    };

    [[nodiscard]] std::uint64_t stream_key(Link link, const Envelope& envelope) const;
    [[nodiscard]] const LinkQuality& quality_of(Link link) const;
    Slot add_flight(Link link, const Envelope& envelope, Time due, Scheduler& scheduler);
    void set_parked(Flight& flight, bool is_parked);

    NetworkLevel level_;
    NetworkConditions conditions_;
    Obstacles obstacles_;
    boost::unordered_flat_map<std::uint64_t, Stream> streams_;
    std::vector<Flight> flights_;
    std::vector<Slot> free_slots_;
    std::size_t parked_count_ = 0;

    NetworkCounts counts_;
};

}  // namespace ghostsim::sim
