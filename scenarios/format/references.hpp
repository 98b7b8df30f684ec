#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/protocol.hpp>
#include <ghostsim/model/world_spec.hpp>
#include <ghostsim/scenarios/format/json.hpp>
#include <ghostsim/sim/faults.hpp>

// From a name in the file to what it names in a world whose names are sorted.

namespace ghostsim::scenarios::format {

NodeId read_node(const Json& json, const WorldSpec& world);
NodeId read_app(const Json& json, const WorldSpec& world);
NodeId read_node_or_null(const Json& json, const WorldSpec& world);
std::vector<NodeId> read_nodes(const Json& json, const WorldSpec& world);

/// A name, a list of names or "*". The name "client:*" stands for every client.
sim::NodeSet read_node_set(const Json& json, const WorldSpec& world);

SpaceId read_space(const Json& json, const WorldSpec& world);
/// The `space` of an object, which may leave it out if the world has only one.
SpaceId read_space_of(const Json& object, const WorldSpec& world);

EntityId entity_named(std::string_view name, const Json& place, const WorldSpec& world);
EntityId read_entity(const Json& json, const WorldSpec& world);
void require_client(EntityId entity, const Json& place, const WorldSpec& world);
PropertyId property_named(std::string_view name, const Json& place, const EntitySpec& entity);

/// The protocol's callbacks and those of the entity's properties; with no_entity, of anyone's.
std::vector<std::string> callbacks_of(EntityId entity, const WorldSpec& world,
                                      const Protocol& protocol);

}  // namespace ghostsim::scenarios::format
