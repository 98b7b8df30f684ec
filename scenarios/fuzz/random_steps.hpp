#pragma once

#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios {

/// Adds a workload and its faults to a scenario that has its world. Each run leaves out whole kinds
/// of action and fault, since a mix of everything seldom does the same thing often enough.
void add_random_steps(Scenario& scenario, sim::Random& random);

}  // namespace ghostsim::scenarios
