#include <algorithm>

#include <ghostsim/model/bigworld/backup_hash.hpp>
#include <ghostsim/model/bigworld/cellappmgr/deaths.hpp>
#include <ghostsim/model/bigworld/cellappmgr/shutdown.hpp>
#include <ghostsim/model/bigworld/cellappmgr/spaces.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

// DEATH-6
std::vector<Replacement> replace_cells(Manager& manager, NodeId dead, const Context& context) {
    std::vector<Replacement> table;
    for (std::size_t index = 0; index < manager.spaces.size(); ++index) {
        ManagedSpace& space = manager.spaces[index];
        const auto id = id_at<SpaceId>(index);
        erase_one(space.former, dead);
        if (space.tree.has_cell(dead)) {
            const Point centre = space.tree.centre_of(
                dead, bounds_of(context.settings().world->spaces[index].cells));
            strike_cell(manager, id, dead, context);
            if (!space.is_shut_down) {
                table.push_back({id, space.tree.drained(space.retiring).cell_at(centre)});
            }
        }
        // A cell that was removed a moment ago is still in the published tree.
        if (space.is_published_stale && context.keeps(Switch::geometry_before_notice)) {
            publish(manager, id, context);
        }
    }
    return table;
}

// CHAN-12. Under FIX-45 the Bases decide this themselves, once it is safe.
void fail_placings(Manager& manager, NodeId dead, const Context& context) {
    std::erase_if(manager.placings, [&](const auto& entry) {
        const Placing& placing = entry.second;
        const Creation& creation = *placing.creation;
        if (placing.app == dead && !context.keeps(Switch::fence_creations)) {
            manager.channels.post(creation.base,
                                  {creation.entity, CreateEntityReply{creation.request, false}},
                                  context);
        }
        return placing.app == dead;
    });
}

// DEATH-8
void finish_barriers(Manager& manager, const Context& context) {
    const auto is_complete = [](const Barrier& barrier) { return barrier.awaiting.empty(); };
    // FIX-37. A CellApp that died before its ack leaves ghosts, which no restore must meet.
    if (!context.keeps(Switch::flush_before_ack) ||
        std::ranges::all_of(manager.barriers, is_complete)) {
        std::erase_if(manager.barriers, [&](const Barrier& barrier) {
            if (is_complete(barrier)) {
                manager.channels.post(context.settings().base_manager, barrier.notice, context);
            }
            return is_complete(barrier);
        });
    }
    if (!manager.barriers.empty() && !context.keeps(Switch::barrier_never_times_out) &&
        context.settings().cell_app_timeout > Duration{}) {
        context.rearm(Timer::death_barrier,
                      std::max(context.now(), manager.barriers.front().deadline.value));
    }
}

void open_barrier(Manager& manager, NodeId dead, Message notice, const Context& context) {
    manager.barriers.push_back(
        {dead,
         std::move(notice),
         context.keeps(Switch::await_death_acks) ? manager.roster.nodes() : std::vector<NodeId>(),
         {context.now() + (2 * context.settings().cell_app_timeout)}});
    finish_barriers(manager, context);
}

void welcome_newcomers(Manager& manager, const Context& context) {
    std::erase_if(manager.newcomers, [&](const auto& entry) {
        const auto& [app, uninformed] = entry;
        if (uninformed.empty()) {
            const AckBirth ack{app, manager.channels.acquaintance(app).incarnation};
            manager.channels.post(app, Message(ack), context);
        }
        return uninformed.empty();
    });
}

}  // namespace

void declare_dead(Manager& manager, NodeId dead, std::string_view why, const Context& context) {
    manager.roster.declare_dead(dead, why, manager.channels, context);
    const bool has_retired = erase_one(manager.dismissed, dead);
    erase_one(manager.retiring_apps, dead);
    manager.newcomers.erase(dead);
    for (auto& [newcomer, uninformed] : manager.newcomers) {
        erase_one(uninformed, dead);
    }
    manager.loads.erase(dead);
    for (Barrier& barrier : manager.barriers) {
        if (erase_one(barrier.awaiting, dead)) {
            context.reach(Probe::death_inside_barrier);
        }
    }
    fail_placings(manager, dead, context);

    const std::vector<NodeId> survivors = manager.roster.nodes();
    const HandleCellAppDeath notice{dead, ++manager.last_death, survivors,
                                    replace_cells(manager, dead, context)};
    for (const NodeId app : survivors) {
        manager.channels.post(app, Message(notice), context);  // DEATH-7
    }
    open_barrier(manager, dead, Message(notice), context);
    welcome_newcomers(manager, context);

    // DEATH-9
    if (survivors.empty() || (context.settings().shuts_down_on_death && !has_retired)) {
        begin_shutdown(manager, survivors.empty() ? reason::crash : reason::asked, context);
    }
    note_stopped(manager, dead, context);
}

// BASE-30, FIX-49
void on_base_app_death(Manager& manager, HandleBaseAppDeath notice, const Context& context) {
    manager.channels.close(notice.dead, context);
    follow_hash(manager.base_homes, notice.dead, *notice.hash);
    std::erase_if(manager.placings,
                  [&](const auto& entry) { return entry.second.creation->base == notice.dead; });
    if (notice.roll) {
        notice.cell_notice = {notice.dead, ++manager.last_death, manager.roster.nodes()};
    }
    for (const NodeId app : manager.roster.nodes()) {
        manager.channels.post(app, Message(notice), context);
    }
    if (notice.roll) {
        open_barrier(manager, notice.dead, Message(EndRollCall{notice.number, notice.cell_notice}),
                     context);
    }
}

void on_base_app_birth(Manager& manager, const HandleBirth& birth, const Context& context) {
    manager.channels.meet(birth.node, birth.incarnation);
    for (const NodeId app : manager.roster.nodes()) {
        manager.channels.post(app, Message(birth), context);
    }
}

void on_birth_ack(Manager& manager, NodeId from, const AckBirth& ack, const Context& context) {
    const auto newcomer = manager.newcomers.find(ack.node);
    if (newcomer != manager.newcomers.end() &&
        ack.incarnation == manager.channels.acquaintance(ack.node).incarnation) {
        erase_one(newcomer->second, from);
        welcome_newcomers(manager, context);
    }
}

void on_death_ack(Manager& manager, NodeId from, NodeId dead, const Context& context) {
    for (Barrier& barrier : manager.barriers) {
        if (barrier.dead == dead) {
            erase_one(barrier.awaiting, from);
        }
    }
    finish_barriers(manager, context);
}

void time_out_barrier(Manager& manager, const Context& context) {
    if (!manager.barriers.empty()) {
        const Message notice = manager.barriers.front().notice;
        manager.barriers.erase(manager.barriers.begin());
        manager.channels.post(context.settings().base_manager, notice, context);
        finish_barriers(manager, context);
    }
}

void admit(Manager& manager, NodeId app, Incarnation incarnation, const Context& context) {
    if (!manager.barriers.empty() || manager.phase != Manager::Phase::running) {
        return;
    }
    context.reach(Probe::app_rejoined);
    manager.channels.meet(app, incarnation);
    const Message birth(HandleBirth{app, incarnation});
    std::vector<NodeId>& uninformed = manager.newcomers[app] = manager.roster.nodes();
    uninformed.push_back(context.settings().base_manager);
    for (const NodeId other : uninformed) {
        manager.channels.post(other, birth, context);
    }
    manager.roster.add(app, context);
    manager.channels.post(app,
                          Message(Admit{manager.channels.acquaintances(), manager.last_death,
                                        manager.base_homes, manager.dismissed}),
                          context);
}

}  // namespace ghostsim::bigworld
