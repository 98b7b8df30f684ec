#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// An entity's events for other clients, and whether any client looks. Nothing here runs a script.
namespace ghostsim::bigworld {

/// The real numbers an event, and sends it to its ghosts (UPD-3).
EventNumber add_history_event(Turn& turn, Entity& entity, Happening what);
/// Any copy notes where it is, in an event that goes to no other (UPD-4).
void log_position(const Turn& turn, Entity& entity);
void append_event(const Turn& turn, Entity& entity, const HistoryEvent& event);
/// How far an event of that entity travels.
Broadcast broadcast_of(const Turn& turn, EntityId entity, const Happening& what);

/// AOI-11, and the periods of AOI-23.
void trim_histories(Turn& turn);
/// A Witness has sent an update about this copy (AOI-23).
void note_witnessed(Turn& turn, Entity& entity);

}  // namespace ghostsim::bigworld
