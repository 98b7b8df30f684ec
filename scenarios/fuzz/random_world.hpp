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
/// Until there are that many. It must come before the clients.
void add_base_apps(WorldSpec& world, std::uint8_t count);

/// In so many percent of the runs, sets the option to one of the values.
void vary_option(Config& config, Dice& dice, std::uint32_t percent, const char* name,
                 std::initializer_list<std::int64_t> values);
void add_random_entities(WorldSpec& world, std::size_t least, Dice& dice);
/// After the list of nodes has changed, and kept every CellApp.
void renumber_apps(WorldSpec& world, const std::vector<std::string>& old_nodes);
void set_random_network(Scenario& scenario, Dice& dice);

/// At any distance from a step to the far side of an area of interest.
Point point_near(Point centre, Dice& dice);
/// Often near a border or a corner, where the races are.
Point random_point(const SpaceSpec& space, Dice& dice);

}  // namespace ghostsim::scenarios
