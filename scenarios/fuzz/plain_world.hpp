#pragma once

#include <ghostsim/scenarios/fuzz/dice.hpp>
#include <ghostsim/scenarios/scenario.hpp>

// For a protocol that lists its steps and the options to try.

namespace ghostsim::scenarios {

bool has_step(const Protocol& protocol, std::string_view name);

Config trial_config(const Protocol& protocol, Dice& dice);

/// Gives some of the entities clients, assets, something to save and a mount.
void add_plain_cast(WorldSpec& world, const Protocol& protocol, Dice& dice);

}  // namespace ghostsim::scenarios
