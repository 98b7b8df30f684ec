#pragma once

#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

/// Takes steps, faults and options out of a failing scenario for as long as it fails with the same
/// symptom. Every step of the result applies, so it can be replayed as it is.
Scenario shrink(Scenario scenario);

}  // namespace ghostsim::scenarios
