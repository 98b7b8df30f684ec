#pragma once

#include <optional>
#include <vector>

#include <ghostsim/model/action.hpp>
#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>

namespace ghostsim {

/// What a client has of one entity.
struct Sighted {
    EntityId entity = no_entity;
    /// None for the player itself while it has no cell entity.
    std::optional<Point> at;
    /// By PropertyId; empty where the client has no value.
    std::vector<Value> properties;
};

/// The truth about one entity, read from the nodes' state: for results and asserts, never for
/// checkers.
struct EntityView {
    NodeId real = no_node;
    /// Ascending.
    std::vector<NodeId> ghosts;
    /// The next two are the real's, and are empty without one.
    SpaceId space = no_space;
    std::optional<Point> at;
    /// The real's and the Base's, by PropertyId. A value is empty, or left off, without its owner.
    std::vector<Value> properties;
    NodeId base_route = no_node;
    EntityId rides = no_entity;
    /// While its client is logged in: all that it holds, the player included, by id.
    std::optional<std::vector<Sighted>> view;
    /// What its client has received so far, headers included.
    std::uint64_t client_bytes = 0;
    /// Its row in the database, if it has one. By PropertyId; empty where the row has no value.
    std::optional<std::vector<Value>> saved;
};

}  // namespace ghostsim
