#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// The last steps of a CellApp that its manager has dismissed (MGR-12, FIX-47).
namespace ghostsim::bigworld {

/// Once a tick. Ends the process if nothing can be lost by that.
void exit_when_safe(Turn& turn);
[[nodiscard]] bool is_about_to_exit(const CellApp& app, const Settings& settings, bool is_held_up);

void on_peer_leaving(Turn& turn, NodeId peer);
void on_farewell_answered(CellApp& app, NodeId peer);
void expect_no_answer(CellApp& app, NodeId dead);

}  // namespace ghostsim::bigworld
