#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Getting a message to a real that is not here (DISP-6, DISP-7, FWD-1 to FWD-4).

namespace ghostsim::bigworld {

void forward_to_real(Turn& turn, NodeId from, const Message& message);

/// Dispatches what waited for this entity's stored onload (FIX-13). It can run scripts.
void release_waiting_messages(Turn& turn, EntityId id);

// The moments at which a route is made or erased.
void note_record_added(Turn& turn, EntityId id);
void note_ghost_destroyed(Turn& turn, const Entity& ghost);
void note_real_arrived(Turn& turn, EntityId id);
void note_real_left(Turn& turn, EntityId id, NodeId destination);
void note_bounce(Turn& turn, EntityId id, NodeId source);

void forget_route(Turn& turn, EntityId id);
void forget_routes_to(Turn& turn, NodeId dead);
void rotate_routes(Turn& turn);

}  // namespace ghostsim::bigworld
