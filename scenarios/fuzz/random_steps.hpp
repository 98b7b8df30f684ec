#pragma once

#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios {

/// Runs a scenario that has only its world, adding a workload and faults as it goes. Each run
/// leaves out whole kinds of action and fault, since a mix of everything seldom does the same thing
/// often enough.
Outcome take_random_steps(Scenario& scenario, sim::Random& random);

}  // namespace ghostsim::scenarios
