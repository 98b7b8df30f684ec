#pragma once

#include <optional>

#include <ghostsim/model/bigworld/mercury/channel.hpp>

namespace ghostsim::bigworld {

/// What is left on a machine when its process has ended.
struct Daemon {
    /// Otherwise the machine has gone too, and nothing answers.
    bool is_running = true;
    /// Whom it has yet to tell (DEATH-1).
    NodeId to_tell = no_node;
    Incarnation incarnation = 0;
};

void on_packet(Daemon& daemon, NodeId from, const Packet& packet, const Context& context);
void on_timer(Daemon& daemon, Timer timer, const Context& context);
inline void flush(Daemon& /*daemon*/, const Context& /*context*/) {}
Refusal perform(Daemon& daemon, const Action& action, const Context& context);
std::optional<PendingWork> pending_work(const Daemon& daemon, NodeId self, const Holds& holds);

}  // namespace ghostsim::bigworld
