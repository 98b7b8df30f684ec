#pragma once

#include <cstdint>
#include <vector>

#include <ghostsim/model/handoff/messages.hpp>

namespace ghostsim::handoff {

/// Records loads and bounds, splits and merges regions, and runs a hot update (RH-19 to RH-21).
struct Manager {
    enum class Update : std::uint8_t { none, pausing, reloading };

    kit::Atlas atlas;
    Update update = Update::none;
    std::vector<NodeId> unready;

    void start(const Turn& turn) { atlas.start(turn); }
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    Refusal perform(const Action& action, const Turn& turn);
};

}  // namespace ghostsim::handoff
