#pragma once

#include <optional>
#include <vector>

#include <ghostsim/model/action.hpp>
#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>

namespace ghostsim {

/// The truth about one entity, read from the nodes' state: for results and asserts, never for
/// checkers.
struct EntityView {
    NodeId real = no_node;
    /// Ascending.
    std::vector<NodeId> ghosts;
    /// The next three are the real's, and are empty without one.
    SpaceId space = no_space;
    std::optional<Point> at;
    /// By PropertyId.
    std::vector<Value> properties;
    NodeId base_route = no_node;
};

}  // namespace ghostsim
