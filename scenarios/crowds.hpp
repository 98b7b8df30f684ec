#pragma once

#include <span>
#include <string>
#include <vector>

#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

/// For so many walkers, passing over the names of the listed entities, which ascend.
std::vector<std::string> walker_names(std::span<const std::string> listed, std::size_t count);

/// The scenario's world with its crowds turned into entities, which follow the listed ones. The
/// ids in a run's facts and outcome refer to this world.
WorldSpec populated_world(const Scenario& scenario);

}  // namespace ghostsim::scenarios
