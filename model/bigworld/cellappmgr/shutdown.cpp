#include <ghostsim/model/bigworld/cellappmgr/shutdown.hpp>
#include <ghostsim/model/bigworld/cellappmgr/spaces.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

/// Returns whether the CellApp still has a cell in the space.
bool retire_from(Manager& manager, SpaceId id, NodeId app, const Context& context) {
    const ManagedSpace& space = manager.spaces[index_of(id)];
    if (space.is_shut_down || !space.tree.has_cell(app)) {
        return false;
    }
    // MGR-9: a space whose cells would all be retiring gains another.
    if (staying_cells(space) == std::vector{app}) {
        if (const NodeId heir = least_loaded_app(manager, space.tree.cells()); heir != no_node) {
            act(manager, action::AddCell{id, heir}, context);
        }
    }
    act(manager, action::RemoveCell{id, app}, context);
    return true;
}

}  // namespace

Refusal retire_app(Manager& manager, NodeId app, const Context& context) {
    if (!context.settings().is_cell_app(app)) {
        return "only a CellApp or a BaseApp can retire";
    }
    if (!manager.roster.has(app) || contains(manager.retiring_apps, app)) {
        return "that CellApp is dead, or retiring already";
    }
    if (!context.settings().should_offload) {
        return "with shouldOffload off, no pass could drain its cells";
    }
    if (manager.roster.nodes().size() == manager.retiring_apps.size() + 1) {
        return "no other CellApp could take over";
    }
    insert_sorted(manager.retiring_apps, app);
    advance_retirements(manager, context);
    return std::nullopt;
}

// MGR-12
void advance_retirements(Manager& manager, const Context& context) {
    for (const NodeId app : manager.retiring_apps) {
        bool has_cell = false;
        for (std::size_t index = 0; index < manager.spaces.size(); ++index) {
            has_cell = retire_from(manager, id_at<SpaceId>(index), app, context) || has_cell;
        }
        if (!has_cell && !contains(manager.dismissed, app)) {
            insert_sorted(manager.dismissed, app);
            manager.channels.post(app, Message(ShutDown{}), context);
        }
    }
}

bool can_advance_retirements(const Manager& manager) {
    return std::ranges::any_of(manager.retiring_apps, [&](NodeId app) {
        const auto is_in = [&](const ManagedSpace& space) {
            return !space.is_shut_down && space.tree.has_cell(app);
        };
        const auto can_leave = [&](const ManagedSpace& space) {
            const std::vector<NodeId> staying = staying_cells(space);
            const NodeId heir = least_loaded_app(manager, space.tree.cells());
            return is_in(space) && contains(staying, app) && space.unconfirmed.empty() &&
                   (staying.size() > 1 || (heir != no_node && can_take_cell(manager, heir)));
        };
        return !contains(manager.dismissed, app) &&
               (std::ranges::none_of(manager.spaces, is_in) ||
                std::ranges::any_of(manager.spaces, can_leave));
    });
}

// MGR-13
void begin_shutdown(Manager& manager, std::string_view why, const Context& context) {
    if (manager.phase != Manager::Phase::running) {
        return;
    }
    manager.phase = Manager::Phase::stopping_cells;
    context.stage().has_shut_down = true;
    context.report({.event = Event::server_shutdown, .name = why});
    manager.still_ticking = manager.roster.nodes();
    const Message inform(
        ControlledShutDown{false, context.now() + context.settings().shutdown_delay});
    for (const NodeId app : manager.still_ticking) {
        manager.channels.post(app, inform, context);
    }
    manager.channels.post(context.settings().base_manager, inform, context);
}

void note_stopped(Manager& manager, NodeId node, const Context& context) {
    const Settings& settings = context.settings();
    erase_one(manager.still_ticking, node);
    if (manager.phase == Manager::Phase::stopping_cells && manager.still_ticking.empty()) {
        manager.phase = Manager::Phase::stopping_bases;
        manager.channels.post(settings.base_manager, Message(ControlledShutDown{true}), context);
    } else if (node == settings.base_manager) {
        manager.phase = Manager::Phase::stopped;
        for (const NodeId app : manager.roster.nodes()) {
            manager.channels.post(app, Message(ShutDown{}), context);
        }
    }
}

}  // namespace ghostsim::bigworld
