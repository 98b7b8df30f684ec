#pragma once

#include <variant>

#include <ghostsim/model/bigworld/baseapp/base_app.hpp>
#include <ghostsim/model/bigworld/baseappmgr/base_manager.hpp>
#include <ghostsim/model/bigworld/cellapp/cell_app.hpp>
#include <ghostsim/model/bigworld/cellappmgr/manager.hpp>
#include <ghostsim/model/bigworld/client.hpp>
#include <ghostsim/model/bigworld/daemon.hpp>
#include <ghostsim/model/bigworld/database.hpp>

namespace ghostsim::bigworld {

struct Process {
    std::variant<CellApp, BaseApp, Manager, BaseManager, Database, Client, Daemon> role;
    Incarnation incarnation = 0;
    /// After a failed assertion it handles nothing more.
    bool has_stopped = false;
};

/// Hands the simulated world's events to the processes.
struct Servers {
    using Node = Process;
    using Packet = bigworld::Packet;
    using Kernel = sim::Context<Packet>;

    /// Runs `handler(role, context)` unless the process has stopped.
    template <class Handler>
    void run(Process& process, Kernel& kernel, const Handler& handler) {
        if (process.has_stopped) {
            return;
        }
        try {
            const Context context(kernel, surroundings);
            std::visit([&](auto& role) { handler(role, context); }, process.role);
        } catch (const EngineStopped&) {
            process.has_stopped = true;
        } catch (const ProcessExits& exit) {
            end(process, kernel, exit.reason, true);
        }
    }

    /// `is_reported` says whether the machine and its daemon outlive the process.
    void end(Process& process, Kernel& kernel, std::string_view why, bool is_reported);

    void on_packet(Process& process, NodeId from, const Packet& packet, Kernel& kernel) {
        run(process, kernel, [&](auto& role, const Context& context) {
            bigworld::on_packet(role, from, packet, context);
        });
    }
    void on_timer(Process& process, sim::TimerId timer, Kernel& kernel) {
        run(process, kernel, [&](auto& role, const Context& context) {
            bigworld::on_timer(role, static_cast<Timer>(timer.kind), context);
        });
    }
    void on_flush(Process& process, Kernel& kernel) {
        run(process, kernel, [](auto& role, const Context& context) { flush(role, context); });
    }
    void on_lost(const Packet& packet, NodeId to, Kernel& kernel) {
        Context(kernel, surroundings).report_packet(Event::packet_drop, packet, to);
    }

    static void serialise(const Process& process, sim::Writer& writer);
    static void serialise(const Packet& packet, sim::Writer& writer);
    void serialise(sim::Writer& writer) const;

    Surroundings surroundings;
};

}  // namespace ghostsim::bigworld
