#include <algorithm>
#include <ranges>

#include <ghostsim/model/bigworld/cellappmgr/recovery.hpp>
#include <ghostsim/model/bigworld/cellappmgr/spaces.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Duration recovery_time = std::chrono::seconds(2);

// The first tree wins.
void take_cell(Manager& manager, NodeId app, const RecoveredCell& cell) {
    ManagedSpace& space = manager.spaces[index_of(cell.space)];
    if (!space.published) {
        space.published = cell.geometry;
        space.tree = cell.geometry->tree;
        space.is_shut_down = cell.is_shutting_down;
    }
    if (cell.is_retiring && !cell.is_removed && space.tree.has_cell(app)) {
        insert_sorted(space.retiring, app);
    }
}

/// Whoever has no cell in a space may have had one (FIX-19).
void take_member(Manager& manager, NodeId app, const Context& context) {
    manager.roster.add(app, context);
    for (ManagedSpace& space : manager.spaces) {
        if (!space.tree.has_cell(app) && !contains(space.former, app)) {
            insert_sorted(space.former, app);
        }
    }
}

}  // namespace

void begin_recovery(Manager& manager, const Context& context) {
    manager.phase = Manager::Phase::recovering;
    context.arm(Timer::recovery, context.now() + recovery_time);
}

bool recover_from(Manager& manager, NodeId from, const Packet& packet, const Context& context) {
    const Body& body = packet.messages->front().body;
    const bool is_recovering = manager.phase == Manager::Phase::recovering;
    if (const auto* report = body.get_if<RecoverCellApp>()) {
        manager.channels.meet(from, static_cast<Incarnation>(packet.version));
        manager.channels.learn(report->knowledge.others, context);
        manager.base_homes = report->knowledge.base_homes;
        manager.last_death = std::max(manager.last_death, report->knowledge.last_death);
        if (!is_recovering && !manager.channels.is_dead(from)) {
            take_member(manager, from, context);
        } else if (is_recovering &&
                   std::ranges::count(manager.recovered | std::views::keys, from) == 0) {
            manager.recovered.emplace_back(from, report->cells);
        }
        return true;
    }
    // No lease is granted yet, since this may be a process that the last manager declared dead.
    const auto* heartbeat = body.get_if<InformOfLoad>();
    const bool is_stranger =
        heartbeat != nullptr && manager.channels.incarnation() > 0 &&
        !manager.channels.is_dead(from) &&
        (!manager.roster.has(from) || heartbeat->manager != manager.channels.incarnation());
    if (is_stranger) {
        context.send_datagram(from, Message(HandleCellAppMgrBirth{}, Effort::housekeeping),
                              manager.channels.incarnation());
    }
    return is_recovering || (is_stranger && heartbeat->is_admitted);
}

void end_recovery(Manager& manager, const Context& context) {
    std::erase_if(manager.recovered,
                  [&](const auto& report) { return manager.channels.is_dead(report.first); });
    if (manager.recovered.empty() && !context.settings().world->apps.empty()) {
        begin_recovery(manager, context);
        return;
    }
    context.reach(Probe::manager_recovered);
    manager.phase = Manager::Phase::running;
    for (const auto& [app, cells] : manager.recovered) {
        for (const RecoveredCell& cell : cells) {
            take_cell(manager, app, cell);
        }
    }
    for (const auto& [app, cells] : std::exchange(manager.recovered, {})) {
        take_member(manager, app, context);
    }
    for (ManagedSpace& space : manager.spaces) {
        // One that is in a tree and has not reported will time out.
        for (const NodeId app : space.tree.cells()) {
            if (!manager.channels.is_dead(app)) {
                take_member(manager, app, context);
            }
        }
        space.is_shut_down = space.is_shut_down || !space.published;
        space.is_published_stale = !space.is_shut_down;
    }
    manager.channels.post(context.settings().base_manager,
                          Message(HandleBirth{context.self(), manager.channels.incarnation()}),
                          context);
}

}  // namespace ghostsim::bigworld
