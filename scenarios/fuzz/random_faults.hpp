#pragma once

#include <optional>

#include <ghostsim/scenarios/fuzz/draft.hpp>

namespace ghostsim::scenarios {

/// Strikes packets, cuts the network and fires timers early.
class RandomFaults {
public:
    explicit RandomFaults(Draft& draft) : draft_(&draft), dice_(&draft.dice) {}

    void offer_moves(Mix& mix);

    /// Little happens but resends while the network is cut, so each partition ends soon.
    void heal_if_due();

private:
    void strike();
    void partition();
    void fire();

    Draft* draft_;
    Dice* dice_;
    /// While there is a partition: when it ends, in time waited.
    std::optional<Duration> heal_due_;
};

}  // namespace ghostsim::scenarios
