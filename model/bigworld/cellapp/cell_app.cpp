#include <algorithm>
#include <iterator>
#include <span>

#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/cell_app.hpp>
#include <ghostsim/model/bigworld/cellapp/cells.hpp>
#include <ghostsim/model/bigworld/cellapp/controllers.hpp>
#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/exit.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/lifecycle.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/offload.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/process.hpp>
#include <ghostsim/model/bigworld/cellapp/records.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>
#include <ghostsim/model/bigworld/cellapp/witness_update.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Duration trim_period = std::chrono::minutes(4);

/// How many records are fetched at once. Fewer than this stay in the cache anyway.
constexpr std::size_t batch_size = 16;

using Ids = boost::container::small_vector<EntityId, batch_size>;

/// Scripts add and remove reals, so a tick walks over a copy of the list.
template <class Act>
void for_each_real(Turn& turn, std::span<const EntityId> ids, const Act& act) {
    for (const EntityId id : ids) {
        if (Entity* entity = turn.find_real(id)) {
            act(turn, *entity);
            if (!turn.notices.empty()) {
                run_notices(turn);
            }
        }
    }
}

/// Returns false if no real has a timer, a client or an overflow, which spares a crowd two more
/// rounds through memory.
bool advance_walks(Turn& turn, std::span<const EntityId> ids) {
    bool has_more_to_do = turn.settings().has_clients;
    for (std::size_t first = 0; first < ids.size(); first += batch_size) {
        const auto batch = ids.subspan(first, std::min(batch_size, ids.size() - first));
        if (ids.size() > batch_size) {
            fetch_records(turn, batch);
        }
        for_each_real(turn, batch, [&](Turn&, Entity& entity) {
            has_more_to_do = has_more_to_do || !entity.real->controllers.timers.empty() ||
                             entity.real->has_overflowed_window;
            advance_walk(turn, entity);
        });
    }
    return has_more_to_do;
}

void fetch_addressees(const Turn& turn, const Packet& packet) {
    if (packet.messages && turn.app.entities.size() > batch_size) {
        boost::container::small_vector<EntityId, 128> ids;
        for (const Message& message : *packet.messages) {
            if (message.entity != no_entity) {
                ids.push_back(message.entity);
            }
        }
        fetch_records(turn, {ids.data(), ids.size()});
    }
}

// BASE-21. The ids spread the backups over the period.
Ids due_for_backup(const Turn& turn, std::span<const EntityId> ids) {
    Ids due;
    if (const Tick period = turn.settings().backup_period; period > 0) {
        const auto slots = static_cast<std::uint32_t>(std::min<Tick>(period, UINT32_MAX));
        const Tick slot = (period - (turn.game_time() % period)) % period;
        std::ranges::copy_if(ids, std::back_inserter(due), [&](EntityId id) {
            return static_cast<std::uint32_t>(id) % slots == slot;
        });
    }
    return due;
}

// TICK-1
void tick(Turn& turn) {
    exit_when_safe(turn);
    if (turn.app.phase == CellApp::Phase::stopped) {
        turn.app.channels.flush_all(turn);
        return;
    }
    report_to_manager(turn);
    turn.app.channels.flush_regular(turn);
    run_overdue_witnesses(turn);

    Ids listed;
    for (const auto& [space, cell] : turn.app.cells) {
        listed.insert(listed.end(), cell.reals.begin(), cell.reals.end());
    }
    const std::span<const EntityId> reals(listed.data(), listed.size());
    const bool has_more_to_do = advance_walks(turn, reals);
    if (has_more_to_do) {
        for_each_real(turn, reals, fire_due_timers);
    }
    turn.app.channels.finish_tick(turn.app.peers, turn);
    note_tick_complete(turn);
    run_notices(turn);
    const Ids due = due_for_backup(turn, reals);
    const std::span<const EntityId> backed_up(due.data(), due.size());
    for_each_real(turn, backed_up, back_up_routinely);
    for_each_real(turn, has_more_to_do ? reals : backed_up, report_window_overflow);

    if (turn.game_time() % turn.settings().pass_period == 0 || turn.is_fired(Timer::tick)) {
        for (auto& [space, cell] : turn.app.cells) {
            run_pass(turn, cell);
        }
        delete_finished_cells(turn);
    }
    follow_vehicles(turn);
    run_deferred(turn);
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
            tick(turn);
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
    if (is_about_to_exit(app, query.settings, query.holds.any) ||
        app.phase == CellApp::Phase::stopping) {
        return pending("a CellApp is still to stop");
    }
    if (app.phase == CellApp::Phase::stopped) {
        return app.channels.pending_work(query.self, query.holds);
    }
    if (!app.deferred_entity_messages.empty() || !app.deferred_input_messages.empty()) {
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
