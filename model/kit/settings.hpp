#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::kit {

template <class T>
using Shared = std::shared_ptr<const T>;

/// What never changes in a run.
struct Settings {
    Settings(const ClusterSetup& setup, const Protocol& protocol);

    [[nodiscard]] NodeId node(std::string_view name) const {
        return node_named(name, world->names);
    }
    [[nodiscard]] const EntitySpec& spec_of(EntityId id) const {
        return world->entities[index_of(id)];
    }
    [[nodiscard]] Rect extent_of(SpaceId space) const {
        return bounds_of(world->spaces[index_of(space)].cells);
    }
    [[nodiscard]] bool is_app(NodeId node) const;
    /// The player whose client that node is, if any.
    [[nodiscard]] EntityId player_on(NodeId node) const;
    /// The entities that start as reals there, ascending.
    [[nodiscard]] std::vector<EntityId> first_reals_on(NodeId app) const;

    const WorldSpec* world;
    Switches switched_off;
    sim::NetworkLevel level;
    /// In the order of Protocol::options.
    std::vector<std::int64_t> options;
    /// By SpaceId, as listed.
    std::vector<PartitionTree> trees;
    /// By EntityId: where each starts, and its client if any.
    std::vector<NodeId> first_hosts;
    std::vector<NodeId> clients;
    /// The node that has the Bases, or stands in for them. Clients connect to it.
    NodeId front = no_node;
    bool has_clients = false;
    bool has_assets = false;
};

}  // namespace ghostsim::kit
