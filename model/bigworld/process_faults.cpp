// What befalls a process from outside. No handler depends on any of it.

#include <ghostsim/model/bigworld/cluster.hpp>

namespace ghostsim::bigworld {
namespace {

/// Its number must fit into half a channel version.
constexpr Incarnation incarnation_max = 10'000;

}  // namespace

Refusal BigWorldCluster::befall(const action::Crash& crash) {
    const NodeId node = crash.node;
    if (settings().manager_of(node) == no_node && node != settings().manager) {
        return "only a CellApp, a BaseApp or the CellAppMgr can crash in this model";
    }
    if (role_of<Daemon>(node) != nullptr) {
        return "that process is down already";
    }
    world_.set_paused(node, false);
    world_.act_on(node, [&](Process& process, Servers::Kernel& kernel) {
        world_.protocol().end(process, kernel, reason::crash, crash.is_reported);
    });
    if (!crash.keeps_in_flight) {
        world_.lose_packets_from(node);
    }
    return std::nullopt;
}

Refusal BigWorldCluster::befall(const action::Restart& restart) {
    const NodeId node = restart.node;
    const auto* daemon = role_of<Daemon>(node);
    if (daemon == nullptr) {
        return "that process is not down";
    }
    if (stage().has_shut_down) {
        return "the server has shut down";
    }
    if (daemon->incarnation == incarnation_max) {
        return "that process has had 10,000 restarts";
    }
    world_.act_on(node, [&](Process& process, Servers::Kernel& kernel) {
        kernel.cancel_all_timers();
        const AddressedChannels channels(++process.incarnation);
        if (settings().is_cell_app(node)) {
            process.role = CellApp{channels};
        } else if (settings().is_base_app(node)) {
            process.role = BaseApp{channels};
        } else {
            process.role = Manager{channels};
        }
        Context(kernel, world_.protocol().surroundings).report({.event = Event::node_start});
    });
    start_process(node);
    return std::nullopt;
}

Refusal BigWorldCluster::befall(const action::Pause& pause) {
    if (role_of<Daemon>(pause.node) != nullptr || world_.is_paused(pause.node)) {
        return "that process is down, or paused already";
    }
    run_on(pause.node, [](auto& role, const Context& context) {
        context.report({.event = Event::node_pause});
        if constexpr (requires { role.vitals; }) {
            role.vitals.note_paused();
        }
    });
    world_.set_paused(pause.node, true);
    return std::nullopt;
}

Refusal BigWorldCluster::befall(const action::Resume& resume) {
    if (!world_.is_paused(resume.node)) {
        return "that process is not paused";
    }
    world_.set_paused(resume.node, false);
    run_on(resume.node, [](auto& /*role*/, const Context& context) {
        context.report({.event = Event::node_resume});
    });
    return std::nullopt;
}

Refusal BigWorldCluster::befall(const action::Slow& slow) {
    world_.machine(slow.node).lag = slow.by;
    return std::nullopt;
}

Refusal BigWorldCluster::befall(const action::Drift& drift) {
    world_.machine(drift.node).drift_by(drift.by, world_.now());
    return std::nullopt;
}

void BigWorldCluster::end_faults() {
    for (std::size_t index = 0; index < world_.node_count(); ++index) {
        befall(action::Resume{id_at<NodeId>(index)});
    }
    world_.end_faults();
}

void BigWorldCluster::freeze_balancing(bool is_frozen) {
    if (settings().is_balancing()) {
        run_on(settings().manager, [&](auto& role, const Context& /*context*/) {
            if constexpr (requires { role.is_frozen; }) {
                role.is_frozen = is_frozen;
            }
        });
    }
}

}  // namespace ghostsim::bigworld
