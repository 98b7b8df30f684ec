#include <utility>

#include <ghostsim/model/bigworld/daemon.hpp>

namespace ghostsim::bigworld {

// DEATH-3
void on_packet(Daemon& daemon, NodeId from, const Packet& packet, const Context& context) {
    const Settings& settings = context.settings();
    if (daemon.is_running && packet.number && packet.channel == no_entity &&
        settings.is_cell_app(from) && settings.is_cell_app(context.self())) {
        context.send_datagram(from, Message(PortUnreachable{}, Effort::housekeeping),
                              daemon.incarnation);
    }
}

// DEATH-1
void on_timer(Daemon& daemon, Timer /*poll*/, const Context& context) {
    context.send_datagram(std::exchange(daemon.to_tell, no_node), Message(ProcessDied{}),
                          daemon.incarnation);
}

Refusal perform(Daemon& /*daemon*/, const Action& /*action*/, const Context& /*context*/) {
    return "the process that would do that is down";
}

std::optional<PendingWork> pending_work(const Daemon& daemon, NodeId self, const Holds& /*holds*/) {
    if (daemon.to_tell == no_node) {
        return std::nullopt;
    }
    return PendingWork{self, no_entity, "a daemon has yet to report a death"};
}

}  // namespace ghostsim::bigworld
