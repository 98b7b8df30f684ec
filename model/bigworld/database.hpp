#pragma once

#include <map>
#include <optional>
#include <vector>

#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>

namespace ghostsim::bigworld {

/// The DBApp. It works on all entities at once, but on each one's requests in turn (BASE-41).
struct Database {
    struct Record {
        DatabaseId id = 0;
        Shared<Row> row;
    };
    struct Task {
        Time due{};
        NodeId asker = no_node;
        Message request;
    };

    AddressedChannels channels;
    std::map<EntityId, Record> records;
    /// The highest that a request for each entity has had, if not 0 (FIX-57).
    std::map<EntityId, DeathNumber> epochs;
    /// Soonest first.
    std::vector<Task> tasks;
};

void on_packet(Database& database, NodeId from, const Packet& packet, const Context& context);
void on_timer(Database& database, Timer timer, const Context& context);
void flush(Database& database, const Context& context);
Refusal perform(Database& database, const Action& action, const Context& context);
std::optional<PendingWork> pending_work(const Database& database, NodeId self, const Holds& holds);

}  // namespace ghostsim::bigworld
