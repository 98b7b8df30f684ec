#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// A cell's life on its CellApp: geometry, retirement, removal and deletion (DEL-1 to DEL-11).

namespace ghostsim::bigworld {

/// Any message about a space or a cell. It can run scripts.
void on_cell_message(Turn& turn, NodeId from, const Message& message);

void forget_peer(Turn& turn, NodeId dead);

/// How many entities each retiring cell still has (MGR-11), and which spaces are empty (MGR-14).
void report_to_manager(Turn& turn);

void delete_finished_cells(Turn& turn);

/// One second's work for the spaces that are shutting down. It can run scripts.
void clear_gone_spaces(Turn& turn);

/// Whether the next tick will report on the cell or delete it.
bool is_removal_step_due(const CellApp& app, SpaceId space, const Cell& cell,
                         const Settings& settings);

/// What keeps the cell from rest, if anything.
std::optional<std::string_view> pending_cell_work(const CellApp& app, SpaceId space,
                                                  const Cell& cell, const Settings& settings);

}  // namespace ghostsim::bigworld
