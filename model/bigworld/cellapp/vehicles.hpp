#pragma once

#include <string_view>

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Riders and their vehicles (VEH-1 to VEH-4). Nothing here runs a script.
namespace ghostsim::bigworld {

Refusal board(Turn& turn, Entity& rider, EntityId vehicle);
void alight(Turn& turn, Entity& rider, std::string_view reason);
/// From now on the rider keeps its present distance from its vehicle.
void take_seat(const Turn& turn, Entity& rider);
/// A rider has become real here (VEH-3).
void resume_ride(Turn& turn, Entity& rider);

void carry_riders(Turn& turn, const Entity& vehicle);
/// The vehicle's record is about to go (VEH-3).
void strand_riders(Turn& turn, const Entity& vehicle);
bool has_riders(const CellApp& app, EntityId vehicle);
/// Changes any copy's vehicle, and tells no other.
void note_vehicle(Turn& turn, Entity& rider, EntityId vehicle);

/// Where FIX-30 sends this real, if anywhere.
NodeId host_to_follow(const CellApp& app, const Entity& rider, NodeId self,
                      const Settings& settings);

}  // namespace ghostsim::bigworld
