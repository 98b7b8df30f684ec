#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

namespace ghostsim::bigworld {

/// All that a CellApp does each tick, in the order of TICK-1. It can run scripts, or end the
/// process.
void run_tick(Turn& turn);

}  // namespace ghostsim::bigworld
