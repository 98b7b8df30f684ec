#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Which handler gets a message, and when (DISP-1 to DISP-11). All of these can run scripts.

namespace ghostsim::bigworld {

/// A message from an addressed channel.
void dispatch(Turn& turn, NodeId from, const Message& message);

enum class Arriving : std::uint8_t { live, replayed };
void dispatch_ghost_only(Turn& turn, NodeId from, const Message& message, Arriving arriving);
void dispatch_real_only(Turn& turn, NodeId from, const Message& message);

/// Replays the creations that came too close to this tick (TICK-3).
void run_deferred(Turn& turn);

}  // namespace ghostsim::bigworld
