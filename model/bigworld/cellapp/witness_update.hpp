#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// What Witnesses send each tick, and when (AOI-6, AOI-9, AOI-12 to AOI-17). Nothing here runs a
// script.
namespace ghostsim::bigworld {

/// At the start of a tick: runs the Witnesses if the last tick never did.
void run_overdue_witnesses(Turn& turn);
/// This CellApp has done its own part of a tick.
void note_tick_complete(Turn& turn);
void on_remote_tick_complete(Turn& turn, NodeId peer, Tick tick);

/// Whether the Witness's next updates will tell its client anything but where things are.
bool has_news_for_client(const CellApp& app, const Entity& viewer, const Settings& settings);

}  // namespace ghostsim::bigworld
