#pragma once

#include <string>

#include <ghostsim/scenarios/compare/comparison.hpp>

namespace ghostsim::report {

/// What the table cannot say, by protocol: steps not performed, options ignored, promises not made,
/// runs that broke down, and an example of each violation.
std::string comparison_notes(const scenarios::Comparison& comparison);

}  // namespace ghostsim::report
