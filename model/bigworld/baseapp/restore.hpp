#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// A Base whose real's CellApp has died (BASE-23 to BASE-26). All of these can run scripts.
namespace ghostsim::bigworld {

void on_emergency(const BaseTurn& turn, NodeId from, const Message& message);
void on_cell_app_death(BaseApp& app, const HandleCellAppDeath& notice, const Context& context);

/// The scan of DEATH-19. Under FIX-45 a BaseApp's death calls for it too.
void recover_from_death(BaseApp& app, const HandleCellAppDeath& notice, const Context& context);
/// No real will answer a Base that has no cell entity.
void give_up_waiting(const BaseTurn& turn, bool tells_script);

// FIX-43
void ask_for_target(const BaseTurn& turn);
void on_restore_target(const BaseTurn& turn, const RestoreTarget& target);
void on_restore_refused(const BaseTurn& turn);

/// CHAN-12: the requests for cell entities that were sent there have failed.
void fail_creations_at(BaseApp& app, NodeId gone, const Context& context);

}  // namespace ghostsim::bigworld
