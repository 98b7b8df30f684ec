#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// A Base and its cell entity (BASE-1 to BASE-6, BASE-10).
namespace ghostsim::bigworld {

Refusal create_cell_entity(const BaseTurn& turn, const action::CreateCellEntity& create);
Refusal destroy_cell_entity(const BaseTurn& turn);
Refusal teleport_cell_entity(const BaseTurn& turn, const action::Teleport& teleport);

void on_teleport_other(const BaseTurn& turn, const TeleportOther& request);
void on_creation_reply(const BaseTurn& turn, const CreateEntityReply& reply);
void on_current_cell(const BaseTurn& turn, SpaceId space, const CurrentCell& current);
void keep_backup(const BaseTurn& turn, const Shared<CellData>& data);
void on_cell_lost(const BaseTurn& turn, const CellEntityLost& lost);
/// What follows the channel's reset when there is no real any more. `before` is the old route.
void forget_cell_entity(const BaseTurn& turn, NodeId before);

/// Writes to the entity's channel, for a delayed send (CHAN-3).
void post_to_cell(const BaseTurn& turn, Message message);
void send_to_cell(const BaseTurn& turn);
void report_new_base(const BaseTurn& turn);
/// Reports the cell mailbox if it has changed.
void report_route(const BaseTurn& turn, NodeId before);
/// Has the BaseApp's next tick visit this Base.
void ask_for_tick(const BaseTurn& turn);

}  // namespace ghostsim::bigworld
