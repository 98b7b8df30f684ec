#include <ghostsim/model/bigworld/nodes.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::bigworld {

void Servers::end(Process& process, Kernel& kernel, std::string_view why, bool is_reported) {
    constexpr Duration poll_period = std::chrono::seconds(1);
    const Context context(kernel, surroundings);
    context.report({.event = Event::node_crash, .name = why});
    kernel.cancel_all_timers();
    const NodeId manager = is_reported && why != reason::shutdown
                               ? context.settings().manager_of(context.self())
                               : no_node;
    process.role = Daemon{is_reported, manager, process.incarnation};
    if (manager != no_node) {
        // A process that retires says so, and any other is missed by the next poll (DEATH-1).
        context.arm(Timer::daemon_poll, why == reason::retired
                                            ? context.now()
                                            : sim::next_multiple(context.now(), poll_period));
    }
}

void Servers::serialise(const Process& process, sim::Writer& writer) {
    writer(process);
}

void Servers::serialise(const Packet& packet, sim::Writer& writer) {
    writer(packet);
}

void Servers::serialise(sim::Writer& writer) const {
    writer(surroundings.stage);
}

}  // namespace ghostsim::bigworld
