#pragma once

#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/sim/random.hpp>

// The parts of a generated run that are fixed before its first step.

namespace ghostsim::scenarios {

/// Two to nine CellApps, and one to three spaces that are cut among some of them.
void add_random_geometry(WorldSpec& world, const Protocol& protocol, sim::Random& random);

/// Mostly shorter times than the engine's, so that a short run sees them pass.
Config random_config(sim::Random& random);

void add_random_entities(WorldSpec& world, sim::Random& random);
void set_random_network(Scenario& scenario, sim::Random& random);

/// Often near a border or a corner, where the races are.
Point random_point(const SpaceSpec& space, sim::Random& random);

}  // namespace ghostsim::scenarios
