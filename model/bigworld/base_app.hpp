#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>

namespace ghostsim::bigworld {

/// The half of an entity that stays put, and knows where the real is.
struct Base {
    Channel channel;
    /// The cell mailbox's address.
    NodeId mailbox = no_node;
    /// While there is no cell entity.
    Shared<CellData> cell_data;
    Shared<CellData> cell_backup;
    std::uint32_t last_request = 0;
    bool is_create_pending = false;
    bool is_get_pending = false;
    bool is_destroy_pending = false;

    [[nodiscard]] bool has_cell() const { return channel.peer() != no_node && !is_get_pending; }

    /// Where a call through the cell mailbox goes: along the channel, whatever its address
    /// (BASE-8).
    [[nodiscard]] NodeId route() const { return mailbox == no_node ? no_node : channel.peer(); }
};

struct BaseApp {
    AddressedChannels channels;
    /// By EntityId.
    std::vector<std::optional<Base>> bases;
    /// Those whose channel waits for a delayed send.
    std::vector<EntityId> unsent;
};

/// Makes the Bases of the listed entities, each of which asks for its cell entity.
void create_entities(BaseApp& app, const Context& context);

void on_packet(BaseApp& app, NodeId from, const Packet& packet, const Context& context);
void on_timer(BaseApp& app, Timer timer, const Context& context);
void flush(BaseApp& app, const Context& context);
Refusal perform(BaseApp& app, const Action& action, const Context& context);
std::optional<PendingWork> pending_work(const BaseApp& app, NodeId self, const Holds& holds);

}  // namespace ghostsim::bigworld
