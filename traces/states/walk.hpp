#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>

#include <ghostsim/model/violation.hpp>
#include <ghostsim/traces/states/base_walk.hpp>
#include <ghostsim/traces/states/cell_walk.hpp>
#include <ghostsim/traces/states/entity_walk.hpp>
#include <ghostsim/traces/states/ghost_walk.hpp>
#include <ghostsim/traces/states/handoff_walk.hpp>
#include <ghostsim/traces/states/rival_walk.hpp>

namespace ghostsim::traces::states {

/// Takes every instance of every machine through the facts of one run. It describes and never
/// judges, so a broken protocol or a sparse log simply takes unusual transitions.
class Walk {
public:
    /// The steps that the fact amounts to. Good until the next call.
    const Steps& read(const Fact& fact);

    /// The states in which some entity, ghost, Base or cell is now.
    [[nodiscard]] std::set<State> occupied() const;

    /// For each machine that the violation concerns, the step that led to where it stands. The
    /// most telling comes first.
    [[nodiscard]] Steps standing(const Violation& violation) const;

private:
    /// What one node has of an entity.
    struct Copy {
        MessageInHand hand;
        GhostWalk ghost;
        /// The latest step that the node took in a handoff, and the latest that brought the real.
        std::optional<Step> handoff;
        std::optional<Step> arrival;
    };
    struct Subject {
        EntityWalk entity;
        BaseWalk base;
        HandoffWalk handoffs;
        RivalWalk rival;
        std::map<NodeId, Copy> copies;

        /// In a handoff or as a ghost, as near to the violation's node as is known.
        [[nodiscard]] std::optional<Step> migration_at(const Violation& violation) const;
    };

    void read_about(Subject& subject, const Fact& fact);
    void read_process(const Fact& fact);
    [[nodiscard]] std::optional<Step> latest_cell_step(NodeId node) const;

    std::map<EntityId, Subject> subjects_;
    std::map<std::pair<NodeId, SpaceId>, CellWalk> cells_;
    std::set<NodeId> dormant_;
    /// What these do is no longer the entity's doing (RH-33).
    std::set<NodeId> fenced_;
    DesignFinder design_;
    Steps steps_;
};

}  // namespace ghostsim::traces::states
