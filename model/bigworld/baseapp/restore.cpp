#include <memory>
#include <utility>

#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/confirmations.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/bigworld/baseapp/restore.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

/// More moves or events than a real makes unheard of.
constexpr Sequence leap = 1U << 16U;
constexpr OffloadCounter counter_leap = 1U << 10U;

/// What the lost real changed since is undone, and its numbers are not to be used again.
Shared<CellData> rolled_back(const BaseTurn& turn, const CellData& kept) {
    auto data = std::make_shared<CellData>(kept);
    for (Property& property : data->properties) {
        property = turn.begin_change(turn.id, property.id, property.value);
    }
    if (turn.keeps(Switch::continue_counter_across_lives)) {
        data->counter += counter_leap;
    }
    data->last_event += turn.keeps(Switch::continue_events_across_lives) ? leap : 0;
    return data;
}

// DEATH-20. Packets of the old real then fall below the channel's creation version.
void shut_out_old_real(const BaseTurn& turn, std::string_view why) {
    Channel& channel = turn.base.channel;
    turn.base.is_seeking_target = false;
    turn.report(
        {.event = Event::base_reset, .entity = turn.id, .space = turn.base.space, .name = why});
    if (turn.base.has_cell()) {
        send_to_cell(turn);
    }
    if (turn.keeps(Switch::raise_version_floor)) {
        channel.raise_version_to(channel.version() +
                                 (turn.keeps(Switch::high_version_floor) ? leap : 2));
    }
    channel.reset();
}

/// BASE-25. Without a target, the manager is to find one.
void restore_to(const BaseTurn& turn, NodeId target) {
    Base& base = turn.base;
    const NodeId before = base.route();
    shut_out_old_real(turn, reason::restore);
    base.cell_backup = rolled_back(turn, *base.cell_backup);
    base.is_restoring = true;
    if (target != no_node && turn.keeps(Switch::aim_at_target_early)) {
        base.channel.aim_at(target);
        base.mailbox = target;
    }
    report_route(turn, before);

    auto creation = std::make_shared<Creation>(Creation{.entity = turn.id,
                                                        .base = turn.self(),
                                                        .request = ++base.last_request,
                                                        .channel_version = base.channel.version(),
                                                        .data = *base.cell_backup,
                                                        .is_restore = true});
    creation->data.space = base.space;
    turn.app.channels.post(target == no_node ? turn.settings().manager : target,
                           {turn.id, CreateEntity{creation}}, turn);
    note_channel_reset(turn, RestoreClient{});
    if (base.is_destroy_pending && turn.keeps(Switch::repeat_destroy)) {
        post_to_cell(turn, {turn.id, DestroyEntity{}});
    }
    fail_open_saves(turn);
}

void fail_creation(const BaseTurn& turn) {
    turn.base.is_create_pending = false;
    turn.base.is_get_pending = false;
    run_callback(turn, callback::on_create_cell_failure);
}

// DEATH-19, BASE-24
void recover_cell_entity(const BaseTurn& turn, const HandleCellAppDeath& notice) {
    Base& base = turn.base;
    const bool keeps_base = turn.keeps(Switch::restore_without_table) && !notice.survivors.empty();
    if (notice.table.empty() && !keeps_base) {
        // A later login reuses the id, and must not hear this real's late packets.
        base.channel.raise_version_to(base.channel.version() + leap);
        discard_base(turn);
        return;
    }
    turn.require(base.has_heard_backup, "CINV-3: a Base that is restored has a cell backup",
                 turn.id);
    const Replacement* listed = find_by(notice.table, &Replacement::space, base.space);
    if (listed != nullptr && !turn.app.channels.is_dead(listed->app)) {
        restore_to(turn, listed->app);
    } else if (turn.keeps(Switch::retry_restore)) {
        ask_for_target(turn);
    } else {
        restore_to(turn, no_node);
    }
}

// DEATH-18, FIX-40
bool is_up_to_date(const BaseTurn& turn, NodeId from, const Message& message) {
    const Base& base = turn.base;
    const auto& request = message.body.get<EmergencySetCurrentCell>();
    if (!turn.keeps(Switch::test_emergency)) {
        return base.has_cell();
    }
    if (request.version) {
        return (base.mailbox != no_node || base.is_get_pending) &&
               !precedes(*request.version, base.channel.version());
    }
    return base.channel.peer() == from && base.space == message.space;
}

}  // namespace

// BASE-23
void on_emergency(const BaseTurn& turn, NodeId from, const Message& message) {
    Base& base = turn.base;
    const auto& request = message.body.get<EmergencySetCurrentCell>();
    // By name alone the Base cannot tell a successor whose birth it has yet to hear of.
    const bool is_late = !request.version && turn.app.channels.is_dead(request.app);
    if (is_late || base.is_seeking_target || !is_up_to_date(turn, from, message)) {
        turn.reach(Probe::emergency_outdated);
        return;
    }
    turn.reach(Probe::emergency_accepted);
    const NodeId before = base.route();
    base.channel.raise_version_to(request.version.value_or(base.channel.version() + 1));
    base.channel.aim_at(request.app);
    base.mailbox = base.mailbox == no_node ? no_node : request.app;
    report_route(turn, before);
}

void on_cell_app_death(BaseApp& app, const HandleCellAppDeath& notice, const Context& context) {
    context.report({.event = Event::death_notice, .peer = notice.dead});
    app.channels.close(notice.dead, context);
    app.cell_app_deaths[notice.dead] = notice.number;
    recover_from_death(app, notice, context);
    on_confirmed(app, notice.dead, std::nullopt, context);
    context.report({.event = Event::callback, .name = callback::on_cell_app_death});
}

void recover_from_death(BaseApp& app, const HandleCellAppDeath& notice, const Context& context) {
    app.last_death = std::max(app.last_death, notice.number);
    const bool fences = context.keeps(Switch::fence_creations);
    for_each_base(app, context, [&](const BaseTurn& turn) {
        const Base& base = turn.base;
        const NodeId address = base.channel.peer();
        if (!base.has_heard_real()) {
            return;  // The roll call will tell.
        }
        if (base.is_get_pending && fences) {
            if (address == notice.dead ||
                (address == no_node && base.asked_after < notice.number)) {
                // FIX-45. Every survivor has made its reals known, and now refuses this request.
                turn.reach(Probe::creation_fenced);
                give_up_waiting(turn, true);
            }
        } else if (address == notice.dead) {
            recover_cell_entity(turn, notice);
        }
    });
    if (!fences) {
        fail_creations_at(app, notice.dead, context);
    }
}

// FIX-43. Meanwhile the Base goes on pointing at the dead CellApp, as it did before the notice.
void ask_for_target(const BaseTurn& turn) {
    turn.base.is_restoring = turn.base.is_seeking_target = true;
    const FindRestoreTarget request{++turn.base.last_request, turn.base.cell_backup->position};
    turn.app.channels.post(turn.settings().manager, {turn.id, turn.base.space, request}, turn);
}

void give_up_waiting(const BaseTurn& turn, bool tells_script) {
    Base& base = turn.base;
    shut_out_old_real(turn, tells_script ? reason::creation_failed : reason::no_cell);
    base.cell_data = rolled_back(turn, *base.cell_data);
    base.is_destroy_pending = false;
    base.channel.withdraw_unsent<DestroyEntity>();  // It is not meant for the next cell entity.
    base.is_get_pending = false;
    if (tells_script) {
        fail_creation(turn);
    }
}

void on_restore_target(const BaseTurn& turn, const RestoreTarget& target) {
    Base& base = turn.base;
    if (!base.is_restoring || target.request != base.last_request) {
        return;
    }
    if (target.app == no_node) {
        base.is_restoring = false;
        const NodeId before = base.route();
        shut_out_old_real(turn, reason::space_gone);
        base.cell_data = rolled_back(turn, *base.cell_backup);
        base.is_destroy_pending = false;
        forget_cell_entity(turn, before);
    } else if (turn.app.channels.is_dead(target.app)) {
        ask_for_target(turn);
    } else {
        restore_to(turn, target.app);
    }
}

void on_restore_refused(const BaseTurn& turn) {
    turn.reach(Probe::restore_retried);
    ask_for_target(turn);
}

void fail_creations_at(BaseApp& app, NodeId gone, const Context& context) {
    for_each_base(app, context, [&](const BaseTurn& turn) {
        if (turn.base.is_create_pending && turn.base.asked == gone) {
            fail_creation(turn);
        }
    });
}

}  // namespace ghostsim::bigworld
