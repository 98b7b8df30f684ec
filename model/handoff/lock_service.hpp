#pragma once

#include <map>

#include <ghostsim/model/handoff/messages.hpp>

namespace ghostsim::handoff {

/// RH-7
struct LockService {
    std::map<EntityId, NodeId> holders;

    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& /*turn*/) { holders.erase(EntityId{timer.key}); }
};

}  // namespace ghostsim::handoff
