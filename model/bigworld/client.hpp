#pragma once

#include <cstdint>
#include <optional>

#include <ghostsim/model/bigworld/client_view.hpp>
#include <ghostsim/model/bigworld/mercury/channel.hpp>

namespace ghostsim::bigworld {

/// One player's game. It talks only to its Proxy (BASE-11).
struct Client {
    enum class Phase : std::uint8_t { offline, logging_in, playing, leaving };

    EntityId player = no_entity;
    Phase phase = Phase::offline;
    Channel channel;
    Time last_heard{};
    ClientView view;
    std::optional<Walk> walk;
    /// Numbers the inputs that move the player.
    std::uint32_t last_input = 0;
    sim::Untracked<std::uint64_t> bytes_received;
};

void on_packet(Client& client, NodeId from, const Packet& packet, const Context& context);
void on_timer(Client& client, Timer timer, const Context& context);
void flush(Client& client, const Context& context);
Refusal perform(Client& client, const Action& action, const Context& context);
std::optional<PendingWork> pending_work(const Client& client, NodeId self, const Holds& holds);

}  // namespace ghostsim::bigworld
