#pragma once

#include <vector>

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// The ghosts that a CellApp's death leaves without a real. Both of these can run scripts.
namespace ghostsim::bigworld {

/// DEATH-12, DEATH-13
void judge_ghosts(Turn& turn, NodeId dead);

/// Ghosts that were given up while their reals still write to them.
using LostGhosts = std::vector<GhostBuffers::Source>;

/// FIX-39. With every real at a standstill and all that it sent before arrived, whatever still
/// waits here waits for the dead.
LostGhosts sweep_ghosts(Turn& turn);

}  // namespace ghostsim::bigworld
