#pragma once

#include <cstddef>
#include <map>

#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios::shrinking {

/// Points steps at other nodes, entities and spaces. An id that is not listed stays. One that is
/// listed with no_node, no_entity or no_space takes the steps that need it with it.
struct Renaming {
    std::map<NodeId, NodeId> nodes;
    std::map<EntityId, EntityId> entities;
    std::map<SpaceId, SpaceId> spaces;

    /// False if the step cannot stay. Its script is left as it is.
    bool apply(Step& step, const WorldSpec& world) const;
    bool apply(Action& action, const WorldSpec& world) const;

    /// To the steps from `first` up to, not including, `end`.
    void apply(Scenario& scenario, std::size_t first, std::size_t end) const;

    /// To every step and script.
    void apply(Scenario& scenario) const;
};

inline Renaming swap_of(NodeId one, NodeId other) {
    return {.nodes = {{one, other}, {other, one}}};
}

}  // namespace ghostsim::scenarios::shrinking
