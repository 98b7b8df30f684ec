#pragma once

#include <cstdint>
#include <vector>

#include <ghostsim/scenarios/distribution.hpp>

namespace ghostsim::scenarios {

/// What the players of a run felt, from its first step on. docs/players.md defines each measure.
struct Felt {
    Distribution input_delay_ms;
    Distribution move_input_delay_ms;
    Distribution ownerless_ms;
    Distribution aoi_late_ms;
    Distribution client_bytes;
    Distribution client_bytes_per_s;
    std::uint64_t aoi_missed = 0;
    std::uint64_t view_flickers = 0;
    std::uint64_t repeated_events = 0;
};

/// Each count, and the parts `count`, `p50`, `p95`, `p99` and `max` of each distribution.
std::vector<Metric> metrics_of(const Felt& felt);

}  // namespace ghostsim::scenarios
