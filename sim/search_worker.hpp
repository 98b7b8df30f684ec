#pragma once

#include <ghostsim/sim/search_board.hpp>

namespace ghostsim::sim {

/// One thread's part in filling the next layer: takes each action from states of the layer before,
/// and then every order of the other choices, depth-first, so that few whole states are alive at a
/// time.
void work_on_layer(SearchBoard& board);

}  // namespace ghostsim::sim
