
#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/cell_app.hpp>
#include <ghostsim/model/bigworld/cellapp/cells.hpp>
#include <ghostsim/model/bigworld/cellapp/controllers.hpp>
#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/exit.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/process.hpp>
#include <ghostsim/model/bigworld/cellapp/records.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/tick.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>
#include <ghostsim/model/bigworld/cellapp/witness_update.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Duration trim_period = std::chrono::minutes(4);

void fetch_addressees(const Turn& turn, const Packet& packet) {
    if (packet.messages && turn.app.entities.size() > fetch_batch_size) {
        boost::container::small_vector<EntityId, 128> ids;
        for (const Message& message : *packet.messages) {
            if (message.entity != no_entity) {
                ids.push_back(message.entity);
            }
        }
        fetch_records(turn, {ids.data(), ids.size()});
    }
}

void send_delayed(Turn& turn) {
    send_delayed_to_bases(turn);
    turn.app.channels.send_delayed(turn);
}

std::optional<std::string_view> pending_work_of(const CellApp& app, const Entity& entity,
                                                const Cell& cell, const RestQuery& query) {
    if (const auto what = entity.real->channel.pending_work(query.self, query.holds)) {
        return what;
    }
    if (const auto what = pending_controller(*entity.real, query.now / query.settings.tick)) {
        return what;
    }
    if (entity.has_witness() && has_news_for_client(app, entity, query.settings)) {
        return "a Witness still has news for its client";
    }
    if (host_to_follow(app, entity, query.self, query.settings) != no_node) {
        return "a rider is still to follow its vehicle";
    }
    return pending_pass_work(app, entity, cell, query.self, query.settings);
}

}  // namespace

void start(CellApp& app, const Context& context) {
    app.vitals.start(context.settings().cell_app_timeout, app.channels.incarnation(), context);
    app.base_homes = context.settings().first_base_homes();
    app.populations.resize(context.settings().world->spaces.size());
    context.arm_periodic(Timer::tick, context.settings().tick);
    if (!context.settings().should_offload) {
        context.report({.event = Event::offload_disable});
    }
    if (context.settings().has_clients) {
        app.sightlines.entities = app.sightlines.viewers =
            SpatialIndex(context.settings().aoi_radius_default / 2);
        context.arm_periodic(Timer::history_trim, trim_period);
    }
}

void on_packet(CellApp& app, NodeId from, const Packet& packet, const Context& context) {
    Turn turn(app, context);
    if (packet.is_datagram) {
        turn.note_received(packet.messages->front());
        on_datagram(turn, from, packet);
        catch_up(app, app.vitals.on_datagram(packet, turn), context);
        return;
    }
    if (!app.vitals.takes(from, packet, turn)) {
        return;
    }
    if (packet.channel != no_entity) {
        receive_from_base(turn, from, packet);
        run_notices(turn);
        return;
    }
    fetch_addressees(turn, packet);
    app.channels.receive(from, packet, turn, [&](NodeId sender, const Message& message) {
        dispatch(turn, sender, message);
        run_notices(turn);
    });
}

void on_timer(CellApp& app, Timer timer, const Context& context) {
    Turn turn(app, context);
    if (timer == Timer::tick) {
        turn.arm_periodic(Timer::tick, turn.settings().tick);
        if (app.vitals.check_pulse(turn) || turn.settings().is_balancing()) {
            send_heartbeat(turn);
        }
    }
    if (!app.vitals.takes(timer, turn)) {
        return;
    }
    switch (timer) {
        case Timer::death_ack:
            review_mourning(turn);
            break;
        case Timer::stop_ticking:
            stop_ticking(turn);
            break;
        case Timer::tick:
            run_tick(turn);
            break;
        case Timer::flush:
            app.channels.flush_regular(turn);
            break;
        case Timer::delayed_send:
            send_delayed(turn);
            break;
        case Timer::resend:
            app.channels.resend(turn);
            resend_to_bases(turn);
            break;
        case Timer::condemned_sweep:
            sweep_condemned(turn);
            break;
        case Timer::route_rotation:
            rotate_routes(turn);
            break;
        case Timer::space_gone:
            clear_gone_spaces(turn);
            break;
        case Timer::history_trim:
            turn.arm_periodic(Timer::history_trim, trim_period);
            trim_histories(turn);
            break;
        default:
            break;
    }
    run_notices(turn);
}

void flush(CellApp& app, const Context& context) {
    Turn turn(app, context);
    if (!app.vitals.may_work(turn)) {
        return;
    }
    send_delayed_to_bases(turn);
    for (const EntityId id : app.sightlines.witnesses) {
        send_to_base(turn, *turn.find(id));
    }
    app.channels.flush_all(turn);
}

Refusal perform(CellApp& app, const Action& action, const Context& context) {
    Turn turn(app, context);
    if (!app.vitals.may_work(turn)) {
        return "that CellApp stands still, since its lease has run out";
    }
    if (!app.vitals.is_admitted()) {
        return "that CellApp has not joined yet";
    }
    const Refusal refusal = perform(turn, action, no_entity);
    run_notices(turn);
    return refusal;
}

std::optional<PendingWork> pending_work(const CellApp& app, const RestQuery& query) {
    const auto pending = [&](std::string_view what) {
        return PendingWork{query.self, no_entity, what};
    };
    if (!app.vitals.is_admitted() || app.vitals.is_standing_still()) {
        return query.holds.any ? std::nullopt
                               : std::optional(pending("a CellApp still waits for its manager"));
    }
    if (app.vitals.is_coming_round()) {
        return pending("a CellApp has yet to go back to work");
    }
    if (has_review_due(app, query.settings) || (!app.mourning.dead.empty() && !query.holds.any)) {
        return pending("a death is still to be acknowledged");
    }
    if (is_about_to_exit(app, query.settings, query.holds.any)) {
        return pending("a CellApp is still to stop");
    }
    if (app.has_deferred()) {
        return pending("a creation is still deferred");
    }
    for (const auto& [space, cell] : app.cells) {
        if (const auto what = pending_cell_work(app, space, cell, query.settings)) {
            return pending(*what);
        }
        for (const EntityId id : cell.reals) {
            if (const auto what = pending_work_of(app, app.entities.at(id), cell, query)) {
                return PendingWork{query.self, id, *what};
            }
        }
    }
    return app.channels.pending_work(query.self, query.holds);
}

}  // namespace ghostsim::bigworld
