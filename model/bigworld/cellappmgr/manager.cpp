#include <ghostsim/model/bigworld/cellappmgr/balance.hpp>
#include <ghostsim/model/bigworld/cellappmgr/deaths.hpp>
#include <ghostsim/model/bigworld/cellappmgr/manager.hpp>
#include <ghostsim/model/bigworld/cellappmgr/placement.hpp>
#include <ghostsim/model/bigworld/cellappmgr/recovery.hpp>
#include <ghostsim/model/bigworld/cellappmgr/shutdown.hpp>
#include <ghostsim/model/bigworld/cellappmgr/spaces.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

void handle(Manager& manager, NodeId from, const Message& message, const Context& context) {
    message.body.visit(Overloaded{
        [&](const CreateEntity& create) { place_entity(manager, create.creation, context); },
        [&](const CreateEntityReply&) { on_placed(manager, message, context); },
        [&](const FindRestoreTarget&) { find_restore_target(manager, from, message, context); },
        [&](const AddCellReply&) { on_cell_confirmed(manager, message.space, from, context); },
        [&](const UpdateBounds& bounds) {
            on_bounds(manager.spaces[index_of(message.space)], from, bounds.entity_count);
        },
        [&](const ShutDownSpace&) { on_space_empty(manager, message.space, context); },
        [&](const AckCellAppDeath& ack) { on_death_ack(manager, from, ack.dead, context); },
        [&](const AckBirth& ack) { on_birth_ack(manager, from, ack, context); },
        [&](const HandleBaseAppDeath& notice) { on_base_app_death(manager, notice, context); },
        [&](const HandleBirth& birth) { on_base_app_birth(manager, birth, context); },
        [&](const ShutDown& order) {
            begin_shutdown(manager, order.is_by_option ? reason::asked : reason::crash, context);
        },
        [&](const AckShutDown&) { note_stopped(manager, from, context); },
        [](const auto&) { sim::expect(false, "the message is meant for the manager"); },
    });
}

void on_datagram(Manager& manager, NodeId from, const Packet& packet, const Context& context) {
    const Message& message = packet.messages->front();
    context.note_received(message);
    if (recover_from(manager, from, packet, context)) {
        return;
    }
    const Roster::News news = manager.roster.on_datagram(from, packet, manager.channels, context);
    switch (news.kind) {
        case Roster::News::Kind::heartbeat:
            if (context.settings().is_balancing()) {
                on_load_report(manager, from, message.body.get<InformOfLoad>());
            }
            break;
        case Roster::News::Kind::death:
            declare_dead(manager, from, news.why, context);
            break;
        case Roster::News::Kind::wants_to_join:
            if (context.stage().has_shut_down) {
                context.send_datagram(from, Message(KillProcess{}, Effort::housekeeping),
                                      static_cast<Incarnation>(packet.version));
            }
            admit(manager, from, static_cast<Incarnation>(packet.version), context);
            break;
        case Roster::News::Kind::none:
            break;
    }
}

void run_round(Manager& manager, const Context& context) {
    context.arm_periodic(Timer::load_balance, context.settings().balance_period);
    if (manager.phase != Manager::Phase::running) {
        return;
    }
    if (context.settings().balances_cuts) {
        balance_cuts(manager, context);
    }
    publish_and_remove(manager, context);
    advance_retirements(manager, context);
}

void check_timeouts(Manager& manager, const Context& context) {
    if (manager.phase == Manager::Phase::stopped) {
        return;
    }
    context.arm_periodic(Timer::tick, context.settings().tick);
    if (const NodeId silent = manager.roster.find_silent(context); silent != no_node) {
        declare_dead(manager, silent, reason::timeout, context);
    }
}

}  // namespace

void start(Manager& manager, const Context& context) {
    const Settings& settings = context.settings();
    manager.spaces.resize(settings.world->spaces.size());
    manager.base_homes = settings.first_base_homes();
    manager.roster.set_timeout(settings.cell_app_timeout);
    if (manager.channels.incarnation() > 0) {
        begin_recovery(manager, context);
    } else {
        for (const NodeId app : settings.world->apps) {
            manager.roster.add(app, context);
        }
        open_spaces(manager, context);
    }
    context.arm_periodic(Timer::load_balance, settings.balance_period);
    if (settings.cell_app_timeout > Duration{}) {
        context.arm_periodic(Timer::tick, settings.tick);
    }
    if (settings.balances_apps) {
        context.arm_periodic(Timer::meta_load_balance, settings.meta_balance_period);
    }
}

void create_entities(Manager& manager, const Context& context) {
    const std::vector<EntitySpec>& specs = context.settings().world->entities;
    for (std::size_t index = 0; index < specs.size(); ++index) {
        if (!specs[index].has_base) {
            const Creation creation{.entity = id_at<EntityId>(index),
                                    .data = first_cell_data(specs[index])};
            place_entity(manager, std::make_shared<Creation>(creation), context);
        }
    }
}

void on_packet(Manager& manager, NodeId from, const Packet& packet, const Context& context) {
    if (packet.is_datagram) {
        on_datagram(manager, from, packet, context);
        return;
    }
    manager.channels.receive(from, packet, context, [&](NodeId sender, const Message& message) {
        manager.roster.note_heard(sender, context);
        handle(manager, sender, message, context);
    });
}

void on_timer(Manager& manager, Timer timer, const Context& context) {
    switch (timer) {
        case Timer::load_balance:
            run_round(manager, context);
            break;
        case Timer::meta_load_balance:
            context.arm_periodic(timer, context.settings().meta_balance_period);
            if (manager.phase == Manager::Phase::running && !manager.is_frozen) {
                balance_apps(manager, context);
            }
            break;
        case Timer::tick:
            check_timeouts(manager, context);
            break;
        case Timer::death_barrier:
            time_out_barrier(manager, context);
            break;
        case Timer::recovery:
            end_recovery(manager, context);
            break;
        case Timer::resend:
            manager.channels.resend(context);
            break;
        default:
            manager.channels.send_delayed(context);
            break;
    }
}

void flush(Manager& manager, const Context& context) {
    manager.channels.send_delayed(context);
}

Refusal perform(Manager& manager, const Action& action, const Context& context) {
    if (manager.phase != Manager::Phase::running) {
        return "the manager is recovering, or shutting the server down";
    }
    return std::visit(
        Overloaded{
            [&](const action::Retire& retire) { return retire_app(manager, retire.node, context); },
            [&](const action::ShutDownServer&) {
                begin_shutdown(manager, reason::asked, context);
                note_stopped(manager, no_node, context);
                return Refusal();
            },
            [&](const auto& what) -> Refusal {
                if constexpr (requires { act(manager, what, context); }) {
                    return manager.spaces[index_of(what.space)].is_shut_down
                               ? Refusal("the space was shut down")
                               : act(manager, what, context);
                } else {
                    return "the manager cannot do that";
                }
            },
        },
        action);
}

bool has_round_to_run(const Manager& manager) {
    return manager.phase == Manager::Phase::running &&
           (can_advance_retirements(manager) ||
            std::ranges::any_of(manager.spaces, [](const ManagedSpace& space) {
                return !space.empty.empty() || space.is_published_stale;
            }));
}

std::optional<PendingWork> pending_work(const Manager& manager, NodeId self, const Holds& holds) {
    const auto pending = [&](std::string_view what) { return PendingWork{self, no_entity, what}; };
    const auto is_shrinking = [](const ManagedSpace& space) { return !space.shrinking.empty(); };
    if (has_round_to_run(manager)) {
        return pending("a cell is still being removed");
    }
    if (!holds.any && manager.phase == Manager::Phase::running &&
        (manager.is_rebalancing || std::ranges::any_of(manager.spaces, is_shrinking))) {
        return pending("borders are still moving");
    }
    if (!holds.any && manager.phase == Manager::Phase::recovering) {
        return pending("a manager is still recovering");
    }
    if (!holds.any && !manager.barriers.empty()) {
        return pending("a death is still to be acknowledged");
    }
    return manager.channels.pending_work(self, holds);
}

}  // namespace ghostsim::bigworld
