#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/baseapp/base_app.hpp>
#include <ghostsim/model/bigworld/baseapp/base_dispatch.hpp>
#include <ghostsim/model/bigworld/baseapp/base_process.hpp>
#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>

namespace ghostsim::bigworld {
namespace {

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
                on_base_message(app, sender, message, context);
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
