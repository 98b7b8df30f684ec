#include <algorithm>
#include <tuple>

#include <ghostsim/model/bigworld/cellappmgr/spaces.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

std::vector<NodeId> unsettled_cells(const ManagedSpace& space) {
    std::vector<NodeId> apps = space.retiring;
    apps.insert(apps.end(), space.unconfirmed.begin(), space.unconfirmed.end());
    return apps;
}

bool has_reals(const Manager& manager, SpaceId id, NodeId app) {
    const CellBounds* bounds = manager.report_of(app).bounds_in(id);
    return bounds != nullptr && bounds->real_count > 0;
}

/// A cell has no area before it is confirmed (MGR-5), nor once it retires (MGR-10), unless
/// balancing is still shrinking it.
Shared<Geometry> geometry_of(const Manager& manager, SpaceId id, const Context& context) {
    const ManagedSpace& space = manager.spaces[index_of(id)];
    const std::vector<NodeId> unconfirmed =
        context.keeps(Switch::await_confirmation) ? space.unconfirmed : std::vector<NodeId>();
    std::vector<NodeId> without_area = unconfirmed;
    for (const NodeId app : space.retiring) {
        if (!contains(space.shrinking, app) || !has_reals(manager, id, app)) {
            without_area.push_back(app);
        }
    }
    return std::make_shared<Geometry>(Geometry{space.tree.drained(without_area), unconfirmed});
}

/// In the engine a removed cell hears no more, although it may still hold reals (DEL-7).
std::vector<NodeId> audience_of(const ManagedSpace& space, const Context& context) {
    std::vector<NodeId> apps = space.tree.cells();
    if (context.keeps(Switch::inform_former_cells)) {
        apps.insert(apps.end(), space.former.begin(), space.former.end());
    }
    std::ranges::sort(apps);
    return apps;
}

// MGR-2
void send_geometry(Manager& manager, SpaceId id, Effort effort, const Context& context) {
    const ManagedSpace& space = manager.spaces[index_of(id)];
    for (const NodeId app : audience_of(space, context)) {
        manager.channels.post(app, {id, UpdateGeometry{space.published}, effort}, context);
    }
}

// MGR-11, DEL-2
void remove_cell(Manager& manager, SpaceId id, NodeId app, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    space.tree.remove(app);
    erase_one(space.retiring, app);
    erase_one(space.shrinking, app);
    space.is_published_stale = true;
    const std::vector<NodeId> others = audience_of(space, context);
    manager.channels.post(app, {id, RemoveCell{others}}, context);
    for (const NodeId other : others) {
        manager.channels.post(other, {id, NotifyOfCellRemoval{app}}, context);
    }
    insert_sorted(space.former, app);
}

// MGR-5
void order_cell(Manager& manager, SpaceId id, NodeId app, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    insert_sorted(space.unconfirmed, app);
    erase_one(space.former, app);
    manager.channels.post(app, {id, AddCell{geometry_of(manager, id, context)}}, context);
}

// MGR-15
Refusal shut_down(Manager& manager, SpaceId id, std::string_view why, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    if (!unsettled_cells(space).empty()) {
        return "a cell of the space is still being added or removed";
    }
    space.is_shut_down = true;
    space.is_published_stale = false;
    context.report({.event = Event::space_shutdown, .space = id, .name = why});
    // FIX-19. A sole cell is about to be deleted, and a removed one may still be sending it a real.
    const std::vector<NodeId> cells = space.tree.cells();
    const bool awaits_former = cells.size() == 1 && context.keeps(Switch::inform_former_cells);
    for (const NodeId app : audience_of(space, context)) {
        const bool is_awaited = awaits_former && app != cells.front();
        manager.channels.post(
            app,
            {id,
             ShutDownSpace{awaits_former && !is_awaited ? space.former : std::vector<NodeId>()}},
            context);
        if (is_awaited) {
            manager.channels.post(app, {id, NotifyOfCellRemoval{cells.front()}}, context);
        }
    }
    return std::nullopt;
}

}  // namespace

void open_spaces(Manager& manager, const Context& context) {
    const WorldSpec& world = *context.settings().world;
    for (std::size_t index = 0; index < world.spaces.size(); ++index) {
        const auto id = id_at<SpaceId>(index);
        ManagedSpace& space = manager.spaces[index];
        space.tree = PartitionTree(world.spaces[index].cells, world.names);
        space.unconfirmed = space.tree.cells();
        const Shared<Geometry> geometry = geometry_of(manager, id, context);
        for (const NodeId app : space.unconfirmed) {
            manager.channels.post(app, {id, AddCell{geometry}}, context);
        }
    }
}

void publish(Manager& manager, SpaceId id, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    space.published = geometry_of(manager, id, context);
    space.is_published_stale = false;
    send_geometry(manager, id, Effort::work, context);
}

void publish_and_remove(Manager& manager, const Context& context) {
    for (std::size_t index = 0; index < manager.spaces.size(); ++index) {
        ManagedSpace& space = manager.spaces[index];
        const auto id = id_at<SpaceId>(index);
        if (space.is_shut_down) {
            continue;
        }
        // MGR-11: a cell goes only once it has no area.
        std::erase_if(space.shrinking, [&](NodeId app) {
            const bool is_done = contains(space.empty, app) || !has_reals(manager, id, app);
            space.is_published_stale = space.is_published_stale || is_done;
            return is_done;
        });
        if (space.is_published_stale) {
            publish(manager, id, context);
        } else {
            send_geometry(manager, id, Effort::housekeeping, context);
        }
        for (const NodeId app : std::exchange(space.empty, {})) {
            remove_cell(manager, id, app, context);
        }
    }
}

// MGR-4
Refusal act(Manager& manager, const action::AddCell& add, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(add.space)];
    if (space.tree.has_cell(add.app)) {
        return "that CellApp already has a cell in the space";
    }
    if (!can_take_cell(manager, add.app)) {
        return "that CellApp is dead, retiring or still joining";
    }
    const NodeId split =
        add.split == no_node ? space.tree.cell_to_split(space.retiring) : add.split;
    if (!space.tree.has_cell(split)) {
        return "the CellApp to split has no cell in the space";
    }
    const action::Cut cut = add.cut.value_or(action::Cut{space.tree.next_axis(split), unbounded});
    space.tree.split(split, add.app, cut.axis, cut.at);
    order_cell(manager, add.space, add.app, context);
    publish(manager, add.space, context);
    return std::nullopt;
}

// MGR-10
Refusal act(Manager& manager, const action::RemoveCell& remove, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(remove.space)];
    const std::vector<NodeId> unsettled = unsettled_cells(space);
    if (!space.tree.has_cell(remove.app)) {
        return "that CellApp has no cell in the space";
    }
    if (contains(unsettled, remove.app)) {
        return "that cell is still being added, or is being removed already";
    }
    if (space.tree.cells().size() == unsettled.size() + 1) {
        return "no other cell could take over the space";
    }
    if (!context.settings().should_offload &&
        context.settings().world->placement == Placement::automatic) {
        return "with shouldOffload off, no pass could drain the cell";
    }
    insert_sorted(space.retiring, remove.app);
    if (context.settings().balances_cuts) {
        insert_sorted(space.shrinking, remove.app);
    }
    manager.channels.post(remove.app, {remove.space, RetireCell{}}, context);
    publish(manager, remove.space, context);
    return std::nullopt;
}

Refusal act(Manager& manager, const action::MoveBorder& move, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(move.space)];
    if (!space.tree.has_cell(move.app)) {
        return "that CellApp has no cell in the space";
    }
    if (!space.tree.move_border(move.app, move.to.axis, move.edge, move.to.at)) {
        return "that cell has no such border";
    }
    publish(manager, move.space, context);
    return std::nullopt;
}

Refusal act(Manager& manager, const action::ShutDownSpace& shut, const Context& context) {
    return shut_down(manager, shut.space, reason::asked, context);
}

void cancel_retirement(Manager& manager, SpaceId id, NodeId app, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    context.reach(Probe::retirement_cancelled);
    erase_one(space.retiring, app);
    erase_one(space.shrinking, app);
    erase_one(space.empty, app);
    space.is_published_stale = true;
    manager.channels.post(app, {id, RetireCell{false}}, context);
}

void strike_cell(Manager& manager, SpaceId id, NodeId dead, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    for (auto* list : {&space.unconfirmed, &space.retiring, &space.shrinking, &space.empty}) {
        erase_one(*list, dead);
    }
    space.has_had_entities = false;
    if (space.tree.cells().size() > 1) {
        space.tree.remove(dead);
    } else if (const NodeId heir = least_loaded_app(manager, {});
               heir != no_node && !space.is_shut_down) {
        context.reach(Probe::space_lost_last_cell);
        space.tree = PartitionTree(heir);
        order_cell(manager, id, heir, context);
    } else {
        space.tree = {};
        space.is_shut_down = true;
    }
    if (!space.is_shut_down && staying_cells(space).empty()) {
        cancel_retirement(manager, id, space.retiring.front(), context);
    }
    space.is_published_stale = !space.is_shut_down;
}

void on_cell_confirmed(Manager& manager, SpaceId id, NodeId app, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    erase_one(space.unconfirmed, app);
    // While a space starts, no geometry is of use until all of its cells are there.
    if (space.published || space.unconfirmed.empty()) {
        publish(manager, id, context);
    }
}

void on_bounds(ManagedSpace& space, NodeId app, std::uint32_t entity_count) {
    erase_one(space.empty, app);
    space.has_had_entities = space.has_had_entities || entity_count > 0;
    if (entity_count == 0 && contains(space.retiring, app)) {
        insert_sorted(space.empty, app);
    }
}

void on_space_empty(Manager& manager, SpaceId id, const Context& context) {
    const ManagedSpace& space = manager.spaces[index_of(id)];
    if (!space.is_shut_down && space.tree.cells().size() == 1 &&
        (space.has_had_entities || !context.keeps(Switch::keep_unused_space)) &&
        !shut_down(manager, id, reason::empty, context)) {
        context.reach(Probe::empty_space_shut_down);
    }
}

std::vector<NodeId> staying_cells(const ManagedSpace& space) {
    std::vector<NodeId> apps = space.tree.cells();
    std::erase_if(apps, [&](NodeId app) { return contains(space.retiring, app); });
    return apps;
}

bool can_take_cell(const Manager& manager, NodeId app) {
    return manager.roster.has(app) && !manager.newcomers.contains(app) &&
           !contains(manager.retiring_apps, app);
}

NodeId least_loaded_app(const Manager& manager, const std::vector<NodeId>& excluded) {
    std::vector<NodeId> apps = manager.roster.nodes();
    std::erase_if(apps, [&](NodeId app) { return contains(excluded, app); });
    const auto burden_of = [&](NodeId app) {
        const auto has_cell = [&](const ManagedSpace& space) { return space.tree.has_cell(app); };
        return std::tuple(contains(manager.dismissed, app), contains(manager.retiring_apps, app),
                          manager.newcomers.contains(app), manager.report_of(app).smoothed,
                          std::ranges::count_if(manager.spaces, has_cell));
    };
    return apps.empty() ? no_node : *std::ranges::min_element(apps, {}, burden_of);
}

}  // namespace ghostsim::bigworld
