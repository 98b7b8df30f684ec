#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <boost/container/small_vector.hpp>

#include <ghostsim/sim/scheduler.hpp>

namespace ghostsim::sim {

/// Names one of a node's timers.
struct TimerId {
    std::uint32_t kind = 0;
    /// Tells apart timers of one kind, such as one for each entity.
    std::uint32_t key = 0;

    friend bool operator==(const TimerId&, const TimerId&) = default;
};

using TimerIds = boost::container::small_vector<TimerId, 8>;

/// Every node's armed timers. Each fires once.
class Timers {
public:
    explicit Timers(std::size_t node_count) : armed_(node_count) {}

    /// Replaces the timer if it is armed.
    void arm(NodeId node, TimerId id, Time due, Scheduler& scheduler);
    void cancel(NodeId node, TimerId id);
    void cancel_all(NodeId node);
    /// Makes new appointments for the timers that fell due while the node was paused.
    void catch_up(NodeId node, Scheduler& scheduler) const;
    [[nodiscard]] bool is_armed(NodeId node, TimerId id) const;

    /// Disarms the timer that the appointment was made for, unless it was cancelled or replaced.
    std::optional<TimerId> take(const Appointment& appointment);

    [[nodiscard]] TimerIds by_deadline(NodeId node) const;

private:
    struct Armed {
        TimerId id;
        Time due;
        Serial serial;
    };
    /// Most nodes have few, and are then copied without allocating.
    using List = boost::container::small_vector<Armed, 3>;

    static void erase(List& list, const List::iterator& timer);

    std::vector<List> armed_;
};

}  // namespace ghostsim::sim
