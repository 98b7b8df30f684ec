#pragma once

#include <span>

#include <ghostsim/scenarios/fuzz/dice.hpp>
#include <ghostsim/scenarios/fuzz/fault_kinds.hpp>
#include <ghostsim/scenarios/fuzz/recipe.hpp>
#include <ghostsim/scenarios/runner.hpp>

namespace ghostsim::scenarios {

class Coverage;

/// Runs a scenario that has only its world, adding a workload and faults as it goes. `coverage`,
/// unless it is null, learns which states the faulty phase reached.
Outcome take_random_steps(Scenario& scenario, Dice& dice, FaultKinds kinds,
                          std::span<const Fork> forks, Coverage* coverage);

}  // namespace ghostsim::scenarios
