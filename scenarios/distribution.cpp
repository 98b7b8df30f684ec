#include <fmt/format.h>

#include <ghostsim/scenarios/distribution.hpp>

namespace ghostsim::scenarios {

std::uint64_t Distribution::count() const {
    std::uint64_t total = 0;
    for (const auto& [value, times] : counts_) {
        total += times;
    }
    return total;
}

std::uint64_t Distribution::sum() const {
    std::uint64_t total = 0;
    for (const auto& [value, times] : counts_) {
        total += value * times;
    }
    return total;
}

std::uint64_t Distribution::percentile(std::uint64_t percent) const {
    const std::uint64_t wanted = count() * percent;
    std::uint64_t seen = 0;
    for (const auto& [value, times] : counts_) {
        seen += times;
        if (seen * 100 >= wanted) {
            return value;
        }
    }
    return 0;
}

void Distribution::list_in(std::vector<Metric>& metrics, std::string_view name,
                           std::string_view what) const {
    metrics.push_back({fmt::format("{}.count", name), count(), fmt::format("{}: samples", what)});
    for (const std::uint64_t percent : {50U, 95U, 99U, 100U}) {
        const std::string part = percent == 100 ? "max" : fmt::format("p{}", percent);
        metrics.push_back({fmt::format("{}.{}", name, part), percentile(percent),
                           fmt::format("{}: {}", what, part), counts_.empty()});
    }
}

}  // namespace ghostsim::scenarios
