#pragma once

#include <vector>

#include <ghostsim/model/bigworld/cellappmgr/state.hpp>

// Each space's cells: adding, retiring, removing and publishing them.
namespace ghostsim::bigworld {

/// Adds the listed cells.
void open_spaces(Manager& manager, const Context& context);
void publish(Manager& manager, SpaceId id, const Context& context);
/// Sends the geometry, and removes the cells that have drained (MGR-2, MGR-11).
void publish_and_remove(Manager& manager, const Context& context);

// The steps. The space must not be shut down.
Refusal act(Manager& manager, const action::AddCell& add, const Context& context);
Refusal act(Manager& manager, const action::RemoveCell& remove, const Context& context);
Refusal act(Manager& manager, const action::MoveBorder& move, const Context& context);
Refusal act(Manager& manager, const action::ShutDownSpace& shut, const Context& context);

void cancel_retirement(Manager& manager, SpaceId id, NodeId app, const Context& context);
/// For a dead CellApp, without any handshake. Nothing is published (DEATH-6).
void strike_cell(Manager& manager, SpaceId id, NodeId dead, const Context& context);

void on_cell_confirmed(Manager& manager, SpaceId id, NodeId app, const Context& context);
void on_bounds(ManagedSpace& space, NodeId app, std::uint32_t entity_count);
/// MGR-14
void on_space_empty(Manager& manager, SpaceId id, const Context& context);

/// The cells that are not retiring.
std::vector<NodeId> staying_cells(const ManagedSpace& space);
bool can_take_cell(const Manager& manager, NodeId app);
/// The best CellApp for a new cell among those not in `excluded`, if there is any.
NodeId least_loaded_app(const Manager& manager, const std::vector<NodeId>& excluded);

}  // namespace ghostsim::bigworld
