#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Positions. Nothing here runs a script.
namespace ghostsim::bigworld {

/// Moves the real, its ghosts and its riders.
void set_position(Turn& turn, Entity& entity, Point position);
/// The same for a script or a controller: a rider gets a new seat, and a client a correction.
void reposition(Turn& turn, Entity& entity, Point position);
/// Tells Witnesses and riders that this copy's position has changed.
void follow_position(Turn& turn, Entity& entity);

}  // namespace ghostsim::bigworld
