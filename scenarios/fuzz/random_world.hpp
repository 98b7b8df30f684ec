#pragma once

#include <ghostsim/scenarios/fuzz/dice.hpp>
#include <ghostsim/scenarios/scenario.hpp>

// The parts of a generated run that are fixed before its first step. Runs with priorities get
// small, calm worlds more often: their races come from the order of delivery.

namespace ghostsim::scenarios {

/// Two to nine CellApps, and one to three spaces that are cut among some of them.
void add_random_geometry(WorldSpec& world, const Protocol& protocol, Dice& dice);

/// Mostly shorter times than the engine's, so that a short run sees them pass.
Config random_config(Dice& dice);

void add_random_entities(WorldSpec& world, Dice& dice);
void set_random_network(Scenario& scenario, Dice& dice);

/// Often near a border or a corner, where the races are.
Point random_point(const SpaceSpec& space, Dice& dice);

}  // namespace ghostsim::scenarios
