#pragma once

#include <cstdint>
#include <map>
#include <optional>

#include <ghostsim/traces/states/step.hpp>

namespace ghostsim::traces::states {

/// A trace does not name its protocol, so this tells from the facts whether it is one of BigWorld's
/// rivals.
class DesignFinder {
public:
    void read(const Fact& fact);

    /// The machine of that rival's moves.
    [[nodiscard]] std::optional<Machine> rival() const { return rival_; }

private:
    std::optional<Machine> rival_;
    bool is_bigworld_ = false;
};

/// Follows one entity's moves under a rival.
class RivalWalk {
public:
    void read(Machine machine, const Fact& fact, Steps& steps);

    /// The latest step of any of them.
    [[nodiscard]] const std::optional<Step>& last() const { return last_; }

private:
    void read_region(const Fact& fact, Steps& steps);
    void read_epoch(const Fact& fact, Steps& steps);
    void read_kbengine(const Fact& fact, Steps& steps);

    /// `handoff` by the node of each copy, and `kbengine` by the source of each teleport.
    std::map<NodeId, Position> by_node_;
    /// `epoch`, by the number of the attempt.
    std::map<std::uint64_t, Position> by_attempt_;
    std::optional<Step> last_;
};

}  // namespace ghostsim::traces::states
