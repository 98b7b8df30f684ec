#pragma once

#include <cstdint>
#include <span>

#include <ghostsim/scenarios/check/clocks.hpp>
#include <ghostsim/scenarios/check/logs.hpp>
#include <ghostsim/scenarios/check/timing.hpp>

namespace ghostsim::check {

/// How a `receive` shows that some log lacks a part.
enum class Gap : std::uint8_t {
    /// The `send` is from before the sender's log.
    before_sender,
    /// It is from after that, or there is no such log.
    after_sender,
    within_sender,
    /// It is the first from that sender, and an older one has not come.
    before_receiver,
    /// That one has come after all.
    overtaken,
};

/// Is shown the facts of all nodes in one order.
class Audience {
public:
    virtual ~Audience() = default;
    virtual void on(const Record& record, const Stamp& stamp) = 0;
    /// Whether the step would make more sense after something that another node has yet to do.
    [[nodiscard]] virtual bool is_premature(std::span<const Record> /*step*/) const {
        return false;
    }
    /// These come before the `receive` itself.
    virtual void on_delivery(const Stamp& /*sent*/, const Record& /*receipt*/) {}
    virtual void on_gap(Gap /*gap*/, const Record& /*receipt*/) {}
    /// The `receive` comes before its own `send`, by way of other messages.
    virtual void on_paradox(const Record& /*receipt*/) {}
};

/// Picks among the orders that the logs allow.
struct Preference {
    /// Earlier by these clocks goes first. Without them all logs are read at an even pace.
    const Clocks* clocks = nullptr;
    /// Each fact of this node comes after all that it may come after.
    NodeId laggard = no_node;
};

/// Each node keeps its order, a step stays in one piece, a `receive` follows its `send`, and times
/// count as far as `timing` says. Unless that is exact, the run's conclusions come last.
void merge(const Logs& logs, const Timing& timing, const Preference& preference,
           Audience& audience);

}  // namespace ghostsim::check
