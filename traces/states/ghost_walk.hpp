#pragma once

#include <ghostsim/traces/states/ghost_messages.hpp>
#include <ghostsim/traces/states/step.hpp>

namespace ghostsim::traces::states {

/// Follows one node's ghosts of one entity, lifespan after lifespan.
class GhostWalk {
public:
    /// Takes that node's facts about that entity, and its crash.
    void read(const Fact& fact, const MessageInHand& hand, Steps& steps);

    [[nodiscard]] const Step& last() const { return position_.last(); }
    [[nodiscard]] bool exists() const;

private:
    void go(State to, std::string cause, const Fact& fact, Steps& steps);
    /// NoGhost once a lifespan is over.
    [[nodiscard]] State state() const { return exists() ? position_.state() : State::no_ghost; }

    Position position_{State::no_ghost};
};

}  // namespace ghostsim::traces::states
