#pragma once

#include <cstdint>

#include <ghostsim/scenarios/distribution.hpp>

namespace ghostsim::scenarios {

/// RH-22. The first three count windows, the others facts.
struct Alerts {
    std::uint64_t failure_rate = 0;
    std::uint64_t slow = 0;
    std::uint64_t hard_rollbacks = 0;
    std::uint64_t load = 0;
    std::uint64_t late_message = 0;
};

struct CallCounts {
    std::uint64_t lost = 0;
    std::uint64_t repeated = 0;
    std::uint64_t reordered = 0;
};

/// What a run's migrations cost, from its first step on. docs/metrics.md defines each measure.
struct Migrations {
    std::uint64_t attempts = 0;
    std::uint64_t successes = 0;
    std::uint64_t failures = 0;
    std::uint64_t soft_rollbacks = 0;
    std::uint64_t hard_rollbacks = 0;
    Distribution duration_ms;
    Distribution freeze_ms;
    Distribution confirm_wait_ms;
    Distribution snapshot_bytes;
    Distribution preload_ms;
    CallCounts calls;
    Alerts alerts;
};

}  // namespace ghostsim::scenarios
