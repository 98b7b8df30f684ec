#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Moving a real to a ghost of its own (OFF-1 to OFF-10). All of these can run scripts.

namespace ghostsim::bigworld {

/// Creates a ghost there first if need be (GHOST-6), and lists the entity for offload.
void prepare_offload(Turn& turn, Entity& entity, NodeId destination);

void offload(Turn& turn, Entity& entity, NodeId destination);

/// Offloads each rider whose vehicle is real elsewhere.
void follow_vehicles(Turn& turn);
/// OFF-2 to OFF-5. With a nearby entity, the real leaves in a teleport.
void hand_over(Turn& turn, Entity& entity, NodeId destination, EntityId near);

void on_onload(Turn& turn, NodeId from, Entity& ghost, const Onload& onload);

}  // namespace ghostsim::bigworld
