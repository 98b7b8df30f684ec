#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace ghostsim::scenarios {

/// Whole numbers, each with how often it was seen.
class Distribution {
public:
    void add(std::uint64_t value) { ++counts_[value]; }
    [[nodiscard]] std::uint64_t count() const;
    /// The least value that so many percent do not exceed. 0 if there is none.
    [[nodiscard]] std::uint64_t percentile(std::uint64_t percent) const;

private:
    std::map<std::uint64_t, std::uint64_t> counts_;
};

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

struct FeltMetric {
    /// Such as "aoi_late_ms.p99".
    std::string name;
    std::uint64_t value = 0;
    std::string summary;
};

/// Each count, and the parts `count`, `p50`, `p95`, `p99` and `max` of each distribution.
std::vector<FeltMetric> metrics_of(const Felt& felt);

}  // namespace ghostsim::scenarios
