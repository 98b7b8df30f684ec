#include <utility>

#include <ghostsim/model/bigworld/backup_hash.hpp>
#include <ghostsim/model/bigworld/baseappmgr/base_deaths.hpp>
#include <ghostsim/model/bigworld/baseappmgr/hashes.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

bool has_backups(const ManagedBaseApp& known) {
    return known.hash && !known.hash->apps.empty();
}

// BASE-29
void strike_holder(BaseManager& manager, const HandleBaseAppDeath& notice) {
    for (auto& [app, known] : manager.apps) {
        if (!known.hash || !contains(known.hash->apps, notice.dead)) {
            continue;
        }
        known.has_lost_holder = known.phase >= ManagedBaseApp::Phase::offloading;
        known.hash = known.has_lost_holder ? without_holder(*known.hash, notice) : nullptr;
    }
}

void announce(BaseManager& manager, const Shared<Roll>& roll, const Context& context) {
    for (HandleBaseAppDeath& notice : std::exchange(manager.unannounced, {})) {
        notice.roll = roll;
        manager.channels.post(context.settings().manager, Message(std::move(notice)), context);
    }
    manager.is_recovering = false;
}

}  // namespace

void declare_dead(BaseManager& manager, NodeId dead, std::string_view why, const Context& context) {
    const Settings& settings = context.settings();
    manager.roster.declare_dead(dead, why, manager.channels, context);
    const ManagedBaseApp known = std::move(manager.apps.extract(dead).mapped());
    const bool has_retired = known.phase == ManagedBaseApp::Phase::dismissed;
    erase_one(manager.still_saving, dead);
    for (auto& [born, awaiting] : manager.births) {
        erase_one(awaiting, dead);
    }
    if (manager.phase == BaseManager::Phase::running &&
        (!has_backups(known) || (settings.shuts_down_on_base_app_death && !has_retired))) {
        manager.phase = BaseManager::Phase::warned;
        context.stage().has_shut_down = true;
        manager.channels.post(settings.manager,
                              Message(ShutDown{settings.shuts_down_on_base_app_death}), context);
    }
    if (manager.phase != BaseManager::Phase::running) {
        return;
    }

    const HandleBaseAppDeath notice{dead, ++manager.last_death, manager.roster.nodes(), known.hash};
    follow_hash(manager.homes, dead, *known.hash);
    strike_holder(manager, notice);
    post_to_base_apps(manager, Message(notice), context);
    manager.channels.post(settings.database, Message(notice), context);
    manager.unannounced.push_back(notice);
    if (context.keeps(Switch::call_roll)) {
        manager.unheard = notice.survivors;
        manager.roll.assign(manager.homes.size(), {});
        manager.is_recovering = manager.is_recovering || why != reason::daemon || !has_retired;
    } else {
        manager.last_settled = notice.number;
        announce(manager, nullptr, context);
    }
    review_hashes(manager, context);
}

// FIX-53. If it is only cut off it will be back, and its lease keeps it harmless until then.
void on_silence(BaseManager& manager, NodeId silent, const Context& context) {
    ManagedBaseApp& known = manager.apps.at(silent);
    const bool is_replaceable =
        has_backups(known) && !known.has_lost_holder && !manager.is_recovering;
    if (is_replaceable || manager.phase != BaseManager::Phase::running ||
        !context.keeps(Switch::defer_fatal_death)) {
        declare_dead(manager, silent, reason::timeout, context);
    } else if (!std::exchange(known.is_waited_for, true)) {
        context.reach(Probe::death_deferred);
        context.report({.event = Event::death_defer, .peer = silent});
    }
}

void on_roll_call(BaseManager& manager, NodeId from, const RollCall& answer,
                  const Context& context) {
    if (answer.number != manager.last_death || !erase_one(manager.unheard, from)) {
        return;
    }
    for (std::size_t index = 0; index < manager.roll.size(); ++index) {
        const RollEntry& told = (*answer.roll)[index];
        RollEntry& entry = manager.roll[index];
        if (told.app != no_node) {
            entry.app = told.app;
            entry.floor = told.floor;
        }
        entry.former.insert(entry.former.end(), told.former.begin(), told.former.end());
    }
    if (manager.unheard.empty()) {
        announce(manager, std::make_shared<Roll>(std::exchange(manager.roll, {})), context);
    }
}

void admit(BaseManager& manager, NodeId app, Incarnation incarnation, const Context& context) {
    if (manager.last_settled != manager.last_death ||
        manager.phase != BaseManager::Phase::running) {
        return;
    }
    context.reach(Probe::base_app_rejoined);
    manager.channels.meet(app, incarnation);
    const Message birth(HandleBirth{app, incarnation});
    post_to_base_apps(manager, birth, context);
    manager.channels.post(context.settings().manager, birth, context);
    manager.channels.post(context.settings().database, birth, context);
    manager.roster.add(app, context);
    manager.apps.try_emplace(app);
    manager.channels.post(
        app,
        Message(Admit{manager.channels.acquaintances(), manager.last_cell_death, manager.homes}),
        context);
    review_hashes(manager, context);
}

}  // namespace ghostsim::bigworld
