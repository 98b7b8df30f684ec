#pragma once

#include <ghostsim/scenarios/shrink/recording.hpp>

// Rewriting a recorded run for a fixed network. Neither way is exact, so Trials has the last word.

namespace ghostsim::scenarios::shrinking {

/// With this latency on every link, and no chance of a fault.
Scenario with_fixed_network(Scenario scenario, Duration latency);

/// Each message that was lost or came twice gets a `drop` or `duplicate` step that names it. With
/// `lateness_min`, each that took longer gets a `delay`.
Scenario with_named_faults(const Scenario& scenario, const Recording& recording,
                           std::optional<Duration> lateness_min);

/// Holds `links` throughout, and delivers each message on them when it arrived in the recording.
/// This keeps the order of messages, but not what became of single packets.
Scenario with_deliveries(const Scenario& scenario, const Recording& recording,
                         const sim::LinkSet& links, Trials& trials);

}  // namespace ghostsim::scenarios::shrinking
