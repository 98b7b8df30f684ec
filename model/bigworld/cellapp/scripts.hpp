#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// What scripts and steps can do on a CellApp (CB-2, CB-3). Any of these may destroy, recreate or
// move any entity.

namespace ghostsim::bigworld {

void run_callback(Turn& turn, EntityId id, std::string_view name, EntityId about = no_entity);
void run_notices(Turn& turn);

/// For the callbacks that are meant for a ghost, and so are marked `callableOnGhost`.
void run_ghost_callback(Turn& turn, EntityId id, std::string_view name);

void run_method(Turn& turn, EntityId id, const MethodCall& call);

/// `owner` is the entity whose script this is, or none for a scenario's step.
Refusal perform(Turn& turn, const Action& action, EntityId owner);

}  // namespace ghostsim::bigworld
