#pragma once

#include <cstddef>

#include <ghostsim/scenarios/scenario.hpp>

// Taking things out of a world so that what remains still fits together. An heir takes over what
// the steps asked of the thing that goes; without one, those steps go too.

namespace ghostsim::scenarios::shrinking {

Point centre_of(const Rect& rect);

/// The CellApp whose cell holds the point when the run begins.
NodeId host_at(const WorldSpec& world, SpaceId space, Point point);

/// Starts the entity on that CellApp, if it has a cell in the entity's space.
void start_on(WorldSpec& world, EntityId entity, NodeId app);

void remove_entities(Scenario& scenario, std::size_t first, std::size_t count,
                     EntityId heir = no_entity);
void remove_last_base_app(Scenario& scenario);
/// With the steps that name its node.
void remove_client(Scenario& scenario, EntityId player);

void remove_property(Scenario& scenario, EntityId entity, PropertyId property);

/// Its neighbours grow into the gap, the heir if it can. A space's last cell stays.
void remove_cell(WorldSpec& world, SpaceId space, NodeId app, NodeId heir = no_node);

/// The others keep their names, and so the order of their addresses. False, with the scenario
/// spoilt, if a space would be left without a cell.
bool remove_app(Scenario& scenario, NodeId app, NodeId heir = no_node);

/// Without an heir, its entities go too.
void remove_space(Scenario& scenario, SpaceId space, SpaceId heir = no_space);

}  // namespace ghostsim::scenarios::shrinking
