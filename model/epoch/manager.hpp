#pragma once

#include <ghostsim/model/epoch/messages.hpp>

namespace ghostsim::epoch {

/// Moves borders, and tells the CellApps.
struct Manager {
    kit::Atlas atlas;

    void start(const Turn& turn) { atlas.start(turn); }
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    void on_channel_closed(NodeId dead, const Turn& turn);
    Refusal perform(const Action& action, const Turn& turn);
};

}  // namespace ghostsim::epoch
