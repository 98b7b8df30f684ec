#pragma once

#include <string>

#include <ghostsim/scenarios/compare/comparison.hpp>

// The results of `compare` and `sweep`. docs/commands.md describes each form.

namespace ghostsim::report {

std::string comparison_text(const scenarios::Comparison& comparison);
std::string comparison_json(const scenarios::Comparison& comparison);
std::string comparison_csv(const scenarios::Comparison& comparison);
/// As SVG.
std::string comparison_chart(const scenarios::Comparison& comparison);

}  // namespace ghostsim::report
