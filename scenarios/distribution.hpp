#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/ids.hpp>

namespace ghostsim::scenarios {

struct Metric {
    /// Such as "aoi_late_ms.p99".
    std::string name;
    std::uint64_t value = 0;
    std::string summary;
    /// A percentile of no samples, whose value is 0.
    bool is_blank = false;
};

/// Whole numbers, each with how often it was seen.
class Distribution {
public:
    void add(std::uint64_t value) { ++counts_[value]; }
    [[nodiscard]] std::uint64_t count() const;
    [[nodiscard]] std::uint64_t sum() const;
    /// The least value that so many percent do not exceed. 0 if there is none.
    [[nodiscard]] std::uint64_t percentile(std::uint64_t percent) const;

    /// Appends its parts `count`, `p50`, `p95`, `p99` and `max`.
    void list_in(std::vector<Metric>& metrics, std::string_view name, std::string_view what) const;

private:
    std::map<std::uint64_t, std::uint64_t> counts_;
};

inline std::uint64_t in_ms(Duration duration) {
    return std::chrono::round<std::chrono::milliseconds>(duration).count();
}

}  // namespace ghostsim::scenarios
