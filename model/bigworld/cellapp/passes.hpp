#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Ghost maintenance and the choice of offloads (GHOST-1 to GHOST-7).

namespace ghostsim::bigworld {

/// Whether this CellApp's view of the space lets it send ghosts and reals to `app`.
bool is_open_to_entities(const Cell& cell, NodeId app, const Settings& settings);

/// The same, for a CellApp that need not have a cell in the space.
bool has_open_cell(const Cell& cell, NodeId app, const Settings& settings);
bool may_offload_to(const CellApp& state, NodeId app, const Settings& settings);

/// It can run scripts.
void run_pass(Turn& turn, Cell& cell);

/// Whether a pass at this tick would do anything about this real.
bool would_pass_act(const CellApp& state, const Entity& entity, const Cell& cell, NodeId self,
                    Tick now, const Settings& settings);

/// What a pass is going to do about this real, now or once its ghosts are old enough.
std::optional<std::string_view> pending_pass_work(const CellApp& state, const Entity& entity,
                                                  const Cell& cell, NodeId self,
                                                  const Settings& settings);

}  // namespace ghostsim::bigworld
