#pragma once

#include <ghostsim/model/world_spec.hpp>
#include <ghostsim/scenarios/fuzz/dice.hpp>

namespace ghostsim::scenarios {

/// What a generated world has besides entities that move. Each slows a run down, and takes turns
/// from the races between ghosts, so most runs have none.
struct Cast {
    bool has_players = false;
    bool has_storage = false;
    bool has_vehicles = false;
};

Cast random_cast(Dice& dice);
void add_random_options(Config& config, const Cast& cast, Dice& dice);
/// Gives the entities their clients, properties, methods and vehicles. The world must have no
/// clients' nodes yet, and its CellApps' ids may change.
void add_cast(WorldSpec& world, const Cast& cast, Dice& dice);

}  // namespace ghostsim::scenarios
