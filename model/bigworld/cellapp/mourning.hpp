#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// A survivor's part in another CellApp's death, up to its acknowledgement (DEATH-10 to DEATH-16).
namespace ghostsim::bigworld {

/// These three can run scripts.
void on_cell_app_death(Turn& turn, const HandleCellAppDeath& notice);
/// What a CellApp's death and a roll call share (FIX-49).
void begin_mourning(Turn& turn, const HandleCellAppDeath& notice);
void on_death_marker(Turn& turn, NodeId from, const DeathMarker& marker);

void on_emergency_reply(Turn& turn, const EmergencyReply& reply);
/// For the timer.
void review_mourning(Turn& turn);
/// Whether the timer would now do more than resend.
bool has_review_due(const CellApp& app, const Settings& settings);

/// DEATH-10
bool suspends_offloads(const CellApp& app, const Settings& settings);
/// Notes where a real has gone, for FIX-40.
void note_departure(Turn& turn, EntityId id, Departure departure);
/// Tells the Base where its real is thought to be (DEATH-13).
void request_emergency(Turn& turn, EntityId id, NodeId base, SpaceId space,
                       EmergencySetCurrentCell request);

}  // namespace ghostsim::bigworld
