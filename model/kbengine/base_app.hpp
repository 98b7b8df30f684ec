#pragma once

#include <map>
#include <optional>
#include <vector>

#include <ghostsim/model/kbengine/messages.hpp>

namespace ghostsim::kbengine {

struct Base {
    NodeId binding = no_node;
    /// The two flags of RW-7 and RW-8, and the cell that the waiting End names.
    bool has_start = false;
    bool has_stop = false;
    NodeId next_binding = no_node;
    /// For the client, while it is open.
    std::optional<std::vector<Body>> buffer;
    Shared<Avatar> backup;
};

struct BaseApp {
    std::map<EntityId, Base> bases;

    void create_entities(const Turn& turn);
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    void on_channel_closed(NodeId dead, const Turn& turn);
    Refusal perform(const Action& action, const Turn& turn);
    void describe(std::vector<EntityView>& views, NodeId self) const;
};

}  // namespace ghostsim::kbengine
