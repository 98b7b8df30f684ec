#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/compare/comparison.hpp>

// What the forms of a comparison have in common.

namespace ghostsim::report {

/// Across seeds.
struct Spread {
    std::uint64_t min = 0;
    std::uint64_t median = 0;
    std::uint64_t max = 0;
};
/// Nothing without samples.
std::optional<Spread> spread_of(const scenarios::Distribution& samples);

/// At most five characters: "9999", "12.3k", "456M".
std::string short_number(std::uint64_t number);

std::string_view profile_of(const scenarios::VariantResult& result);
std::string comparison_title(const scenarios::Comparison& comparison);
/// "10 seeds from 0".
std::string seeds_phrase(const scenarios::Comparison& comparison);

enum class Audience : std::uint8_t { people, programs };

/// Those that were asked for. Otherwise programs get all, and people those that tell something.
std::vector<std::string> figures_for(Audience audience, const scenarios::Comparison& comparison);
/// The same, as indexes into properties::all_properties().
std::vector<std::size_t> properties_for(Audience audience, const scenarios::Comparison& comparison);

struct SkippedStep {
    std::size_t index = 0;
    std::string step;
    std::string why;
    std::uint64_t seeds = 0;
};
/// Those that could not be read and those that were refused, by index.
std::vector<SkippedStep> skipped_steps(const scenarios::VariantResult& result, std::uint64_t seeds);

}  // namespace ghostsim::report
