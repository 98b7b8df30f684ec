#pragma once

#include <set>
#include <string>

#include <ghostsim/traces/states/step.hpp>

namespace ghostsim::traces::states {

/// Counts the reals of one entity.
class EntityWalk {
public:
    /// Takes the entity's facts and those of processes. A real on a `dormant` node does no work,
    /// so another may take its place.
    void read(const Fact& fact, const std::set<NodeId>& dormant, Steps& steps);

    [[nodiscard]] const Step& last() const { return position_.last(); }

private:
    void on_gain(const Fact& fact, const std::set<NodeId>& dormant, Steps& steps);
    void on_lose(const Fact& fact, Steps& steps);
    /// To the state that the number of reals implies, or with none to `otherwise`.
    void count(State otherwise, std::string cause, const Fact& fact, Steps& steps);

    Position position_{State::entity_absent};
    std::set<NodeId> hosts_;
    /// Those that had the real, and stood still while it was replaced.
    std::set<NodeId> replaced_;
};

}  // namespace ghostsim::traces::states
