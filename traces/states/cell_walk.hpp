#pragma once

#include <string>
#include <vector>

#include <ghostsim/traces/states/step.hpp>

namespace ghostsim::traces::states {

/// Follows one node's cells in one space, life after life.
class CellWalk {
public:
    /// Takes that node's facts about that cell, its crash, and the deaths that it hears of.
    void read(const Fact& fact, Steps& steps);

    [[nodiscard]] const Step& last() const { return position_.last(); }
    [[nodiscard]] bool exists() const;

private:
    void on_remove(const Fact& fact, Steps& steps);
    void note_answer(std::string cause, const Fact& fact, Steps& steps);

    Position position_{State::no_cell};
    /// An ack may overtake the manager's `removeCell` (DEL-4).
    std::vector<NodeId> pending_acks_;
    std::vector<NodeId> early_acks_;
};

}  // namespace ghostsim::traces::states
