#include <memory>
#include <optional>
#include <utility>
#include <variant>
#include <vector>

#include <ghostsim/model/bigworld/baseapp/base_app.hpp>
#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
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
    std::visit(Overloaded{
                   [&](const CreateEntityReply& reply) { on_creation_reply(turn, reply); },
                   [&](const CurrentCell& current) { on_current_cell(turn, current.app); },
                   [&](const BackupCellEntity& backup) { turn.base.cell_backup = backup.data; },
                   [&](const CellEntityLost& lost) { on_cell_lost(turn, lost); },
                   [&](const WriteToDb& write) { on_cell_data(turn, write); },
                   [&](const WriteEntityReply& reply) { on_written(turn, reply); },
                   [&](const LoadEntityReply& reply) { on_loaded(turn, reply); },
                   [&](const auto&) {
                       const MethodCall* call = call_in(message);
                       sim::expect(call != nullptr, "the message is meant for a Base");
                       receive_call(turn, *call);
                   },
               },
               message.body);
}

void receive_from_real(const BaseTurn& turn, NodeId from, const Packet& packet) {
    Base& base = turn.base;
    if (!base.exists()) {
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
}

}  // namespace

void create_entities(BaseApp& app, const Context& context) {
    const std::vector<EntitySpec>& specs = context.settings().world->entities;
    app.bases.resize(specs.size());
    for (std::size_t index = 0; index < specs.size(); ++index) {
        if (!specs[index].has_base) {
            continue;
        }
        const auto entity = id_at<EntityId>(index);
        app.bases[index] =
            Base{.channel = Channel(Channel::Kind::base_end, no_node, entity),
                 .cell_data = std::make_shared<CellData>(first_cell_data(specs[index])),
                 .properties = first_properties(specs[index], Party::base)};
        const BaseTurn turn(app, entity, context);
        run_callback(turn, callback::base_init);
        if (specs[index].starts_with_cell) {
            create_cell_entity(turn, {.entity = entity});
        }
    }
}

void on_packet(BaseApp& app, NodeId from, const Packet& packet, const Context& context) {
    if (packet.channel != no_entity) {
        receive_from_real({app, packet.channel, context}, from, packet);
    } else if (const EntityId player = context.settings().player_on(from); player != no_entity) {
        receive_from_client({app, player, context}, from, packet);
    } else {
        app.channels.receive(from, packet, context, [&](const Message& message) {
            handle({app, message.entity, context}, from, message);
        });
    }
}

void on_timer(BaseApp& app, Timer timer, const Context& context) {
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
    send_delayed(app, context);
    for (const EntityId entity : app.ticking) {
        flush_proxy({app, entity, context});
    }
}

Refusal perform(BaseApp& app, const Action& action, const Context& context) {
    return perform_on_base(app, action, context);
}

std::optional<PendingWork> pending_work(const BaseApp& app, NodeId self, const Holds& holds) {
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
