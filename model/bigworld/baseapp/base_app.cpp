#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include <ghostsim/model/bigworld/baseapp/backups.hpp>
#include <ghostsim/model/bigworld/baseapp/base_app.hpp>
#include <ghostsim/model/bigworld/baseapp/base_process.hpp>
#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/bigworld/baseapp/restore.hpp>
#include <ghostsim/model/bigworld/baseapp/retirement.hpp>
#include <ghostsim/model/bigworld/baseapp/succession.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

void handle(const BaseTurn& turn, NodeId from, const Message& message) {
    const bool is_from_database = from == turn.settings().database;
    if (!turn.base.exists() && !is_from_database) {
        turn.report(Event::discard, message, from);  // BASE-9
        return;
    }
    message.body.visit(Overloaded{
        [&](const CreateEntityReply& reply) { on_creation_reply(turn, reply); },
        [&](const CurrentCell& current) { on_current_cell(turn, message.space, current); },
        [&](const EmergencySetCurrentCell&) { on_emergency(turn, from, message); },
        [&](const RestoreTarget& target) { on_restore_target(turn, target); },
        [&](const BackupCellEntity& backup) { keep_backup(turn, backup.data); },
        [&](const CellEntityLost& lost) { on_cell_lost(turn, lost); },
        [&](const TeleportOther& request) { on_teleport_other(turn, request); },
        [&](const WriteToDb& write) { on_cell_data(turn, write); },
        [&](const WriteEntityReply& reply) { on_written(turn, reply); },
        [&](const LoadEntityReply& reply) { on_loaded(turn, reply); },
        [&](const auto&) {
            const MethodCall* call = call_in(message);
            sim::expect(call != nullptr, "the message is meant for a Base");
            receive_call(turn, *call);
        },
    });
}

/// For a message on an addressed channel that is about one Base, which need not be here.
void handle(BaseApp& app, NodeId from, const Message& message, const Context& context) {
    const EntityId entity = message.entity;
    const std::optional<Base>& base = app.bases[index_of(entity)];
    const auto to_base = [&](const auto&) {
        if (base && base->phase == Base::Phase::offloaded) {
            forward_to_heir({app, entity, context}, from, message);
            if (context.keeps(Switch::redirect_reals)) {
                return;
            }
        } else if (base) {
            handle({app, entity, context}, from, message);
        } else {
            context.report(Event::discard, message, from);
        }
        if (const auto* request = message.body.get_if<EmergencySetCurrentCell>()) {
            // DEATH-18
            const bool is_shut_out =
                !base || !base->exists() ||
                (request->version && precedes(*request->version, base->channel.creation_version()));
            app.channels.post(from, {entity, EmergencyReply{request->request, is_shut_out}},
                              context);
        }
    };
    message.body.visit(Overloaded{
        [&](const BackupBaseEntity& backup) {
            if (backup.use == BaseImage::Use::offload) {
                onload_base(app, entity, backup, context);
            } else if (backup.use == BaseImage::Use::fallback) {
                on_fallback_copy(app, entity, backup, context);
            } else {
                keep_base_backup(app, entity, backup, context);
            }
        },
        [&](const StopBaseEntityBackup&) {
            app.backups.offloaded.erase(entity);
            forget_base_backups(app, entity, context);
        },
        [&](const AckOffloadBackup&) { on_offload_acknowledged({app, entity, context}, from); },
        [&](const ForwardedBaseMessage& wrapper) {
            handle(app, wrapper.source, wrapper.messages->front(), context);
        },
        to_base,
    });
}

void receive_from_real(const BaseTurn& turn, NodeId from, const Packet& packet) {
    Base& base = turn.base;
    if (!base.exists() || base.is_seeking_target) {
        redirect_real(turn, from, packet);
        return;
    }
    const NodeId before = base.route();
    const Channel::Released released = base.channel.receive(packet, from, turn);
    report_route(turn, before);
    for (const Shared<Messages>& messages : released) {
        for (const Message& message : *messages) {
            turn.note_received(message);
            if (is_from_witness(message)) {
                on_witness_message(turn, from, message);
            } else {
                handle(turn, from, message);
            }
        }
    }
    if (!base.channel.is_paced()) {
        send_to_cell(turn);  // CHAN-7
    }
}

void send_delayed(BaseApp& app, const Context& context) {
    for (const EntityId entity : app.unsent) {
        // Calls are queued until the cell entity is known (BASE-8).
        if (const BaseTurn turn(app, entity, context); turn.base.has_cell()) {
            send_to_cell(turn);
        }
    }
    app.unsent.clear();
    app.channels.send_delayed(context);
}

void resend(BaseApp& app, const Context& context) {
    app.channels.resend(context);
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        if (const std::optional<Base>& base = app.bases[index];
            base && base->channel.unacked_count() > 0) {
            send_to_cell({app, id_at<EntityId>(index), context});
        }
    }
}

void tick(BaseApp& app, const Context& context) {
    for (const EntityId entity : std::exchange(app.ticking, {})) {
        const BaseTurn turn(app, entity, context);
        if (std::exchange(turn.base.has_overflowed_window, false) && turn.base.exists()) {
            run_callback(turn, callback::base_on_window_overflow);  // CHAN-9
        }
        tick_proxy(turn);
    }
    tick_process(app, context);
}

}  // namespace

void start(BaseApp& app, const Context& context) {
    const Settings& settings = context.settings();
    app.vitals.start(settings.base_app_timeout, app.channels.incarnation(), context);
    app.bases.resize(settings.world->entities.size());
    app.succession.homes = settings.first_base_homes();
    if (settings.has_several_base_apps() || !app.vitals.is_admitted()) {
        context.arm_periodic(Timer::tick, settings.tick);
    }
}

void create_entities(BaseApp& app, const Context& context) {
    const std::vector<EntitySpec>& specs = context.settings().world->entities;
    for (std::size_t index = 0; index < specs.size(); ++index) {
        if (app.succession.homes[index] != context.self()) {
            continue;
        }
        const auto entity = id_at<EntityId>(index);
        app.bases[index] =
            Base{.channel = Channel(Channel::Kind::base_end, no_node, entity),
                 .cell_data = std::make_shared<CellData>(first_cell_data(specs[index])),
                 .properties = first_properties(specs[index], Party::base)};
        const BaseTurn turn(app, entity, context);
        report_new_base(turn);
        run_callback(turn, callback::base_init);
        if (specs[index].starts_with_cell) {
            create_cell_entity(turn, {.entity = entity});
        }
    }
}

void on_packet(BaseApp& app, NodeId from, const Packet& packet, const Context& context) {
    if (packet.is_datagram) {
        context.note_received(packet.messages->front());
        catch_up(app, app.vitals.on_datagram(packet, context), context);
        return;
    }
    if (!app.vitals.takes(from, packet, context)) {
        return;
    }
    const bool was_admitted = app.vitals.is_admitted();
    if (!was_admitted && from != context.settings().base_manager) {
        app.vitals.postpone(from, packet);
        return;
    }
    const EntityId player = context.settings().player_on(from);
    if (packet.channel == no_entity && player == no_entity) {
        app.channels.receive(from, packet, context, [&](NodeId sender, const Message& message) {
            if (message.entity == no_entity) {
                on_process_message(app, sender, message, context);
            } else {
                handle(app, sender, message, context);
            }
        });
    } else if (player != no_entity && app.bases[index_of(player)]) {
        receive_from_client({app, player, context}, from, packet);
    } else if (player == no_entity && app.bases[index_of(packet.channel)]) {
        receive_from_real({app, packet.channel, context}, from, packet);
    }
    if (!was_admitted && app.vitals.is_admitted()) {
        catch_up(app, app.vitals.take_backlog(), context);
    }
}

void on_timer(BaseApp& app, Timer timer, const Context& context) {
    const Settings& settings = context.settings();
    if (timer == Timer::tick && (settings.has_several_base_apps() || !app.vitals.is_admitted())) {
        context.arm_periodic(Timer::tick, settings.tick);
        if (app.vitals.check_pulse(context)) {
            const InformOfLoad heartbeat{context.clock(), app.vitals.is_admitted()};
            context.send_datagram(settings.base_manager, Message(heartbeat, Effort::housekeeping),
                                  app.channels.incarnation());
        }
    }
    if (!app.vitals.takes(timer, context)) {
        return;
    }
    if (timer == Timer::delayed_send) {
        send_delayed(app, context);
    } else if (timer == Timer::tick) {
        tick(app, context);
    } else if (timer == Timer::archive) {
        archive_next(app, context);
    } else {
        resend(app, context);
    }
}

void flush(BaseApp& app, const Context& context) {
    if (!app.vitals.may_work(context)) {
        return;
    }
    send_delayed(app, context);
    for (const EntityId entity : app.ticking) {
        flush_proxy({app, entity, context});
    }
}

Refusal perform(BaseApp& app, const Action& action, const Context& context) {
    if (!app.vitals.may_work(context)) {
        return "that BaseApp stands still, since its lease has run out";
    }
    return perform_on_base(app, action, context);
}

std::optional<PendingWork> pending_work(const BaseApp& app, NodeId self, const Holds& holds) {
    if (!app.vitals.is_admitted() || app.vitals.is_standing_still()) {
        return holds.any ? std::nullopt
                         : std::optional(PendingWork{self, no_entity,
                                                     "a BaseApp still waits for its manager"});
    }
    if (app.vitals.is_coming_round()) {
        return PendingWork{self, no_entity, "a BaseApp has yet to go back to work"};
    }
    if (app.phase == BaseApp::Phase::saving && !holds.any) {
        return PendingWork{self, no_entity, "a BaseApp is still to stop"};
    }
    for (std::size_t index = 0; index < app.bases.size(); ++index) {
        const std::optional<Base>& base = app.bases[index];
        auto what = base ? base->channel.pending_work(self, holds) : std::nullopt;
        if (!what && base && base->proxy.client) {
            what = base->proxy.client->pending_work(self, holds);
        }
        if (what) {
            return PendingWork{self, id_at<EntityId>(index), *what};
        }
    }
    return app.channels.pending_work(self, holds);
}

}  // namespace ghostsim::bigworld
