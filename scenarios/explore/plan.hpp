#pragma once

#include <vector>

#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios::exploring {

/// One further action that the search may take.
struct Move {
    Action action;
    /// The CellApp that it names, if any.
    NodeId target = no_node;
};

/// An entity that is added to a cell for teleports to aim at.
struct Portal {
    EntityId entity = no_entity;
    SpaceId space = no_space;
    NodeId app = no_node;
};

struct ScriptStep {
    Step step;
    /// The links that the scenario holds at this step. A `settle` does not wait for them.
    std::vector<sim::Link> held;
};

/// A scenario, taken apart for exhaustive search.
struct Plan {
    /// At link level, without faults, and with the portals. Its steps are those that need the
    /// clock, and run once before the search.
    Scenario scenario;
    /// The other steps, which are taken in order, with any deliveries between them.
    std::vector<ScriptStep> script;
    /// Both lists are filled in.
    ExploreScope scope;
    std::vector<Move> moves;
    std::vector<Portal> portals;
};

/// Throws InputError for a world that cannot be explored.
Plan plan_for(const Scenario& scenario, bool has_moves);

}  // namespace ghostsim::scenarios::exploring
