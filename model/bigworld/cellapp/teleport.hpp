#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// TP-1 to TP-10. All of these can run scripts.

namespace ghostsim::bigworld {

/// By mailbox if it names a nearby entity, at `request.app`; otherwise a local move.
Refusal teleport(Turn& turn, Entity& entity, const action::Teleport& request);

/// The Base's `teleport` message.
void on_teleport_request(Turn& turn, Entity& entity, const Teleport& request);

void on_teleported_entity(Turn& turn, NodeId from, EntityId id,
                          const OnloadTeleportedEntity& teleport);

/// What follows `onEnteredCell` after a bounce, and after a teleport under FIX-3.
void close_bounce(Turn& turn, EntityHandle handle);
void close_teleport_on_arrival(Turn& turn, EntityHandle handle, const Arrival& arrival);

}  // namespace ghostsim::bigworld
