#pragma once

#include <cstdint>
#include <vector>

#include <ghostsim/model/handoff/messages.hpp>

namespace ghostsim::handoff {

/// Shared storage. Each request takes its own time, so a later one may finish first.
struct Store {
    struct Row {
        /// The highest that it has seen (RH-33).
        Epoch epoch = 0;
        Shared<Player> save;
        Inventory inventory;
        /// By PropertyId, once it was saved. Empty where a property is not persistent.
        std::vector<Value> saved_values;
    };
    struct Task {
        /// Of its timer.
        std::uint32_t key = 0;
        NodeId asker = no_node;
        Message request;
    };

    /// By EntityId.
    std::vector<Row> rows;
    std::vector<Task> tasks;

    void start(const Turn& turn);
    void on_message(NodeId from, const Message& message, const Turn& turn);
    void on_timer(sim::TimerId timer, const Turn& turn);
    void describe(std::vector<EntityView>& views, NodeId self) const;
};

}  // namespace ghostsim::handoff
