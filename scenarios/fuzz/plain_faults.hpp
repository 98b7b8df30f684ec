#pragma once

#include <optional>

#include <ghostsim/scenarios/fuzz/draft.hpp>
#include <ghostsim/scenarios/fuzz/fault_kinds.hpp>

namespace ghostsim::scenarios {

/// Crashes, pauses, slows and isolates processes, without knowing their roles.
class PlainFaults {
public:
    PlainFaults(Draft& draft, FaultKinds kinds)
        : draft_(&draft), dice_(&draft.dice), kinds_(kinds) {}

    void offer_moves(Mix& mix);

    /// Adds the step that ends a pause, an isolation or a slow spell, if that is due.
    void end_if_due();

private:
    /// Often an end of a move in progress.
    NodeId victim();
    void crash();
    void begin_spell(FaultKind kind);

    Draft* draft_;
    Dice* dice_;
    FaultKinds kinds_;
    /// One spell runs at a time.
    std::optional<Step> ending_;
    Duration ending_due_{};
};

}  // namespace ghostsim::scenarios
