#include <ghostsim/model/bigworld/manager.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

/// A cell has no area before it is confirmed (MGR-5), nor once it retires (MGR-10).
std::vector<NodeId> cells_without_area(const ManagedSpace& space) {
    std::vector<NodeId> apps = space.retiring;
    apps.insert(apps.end(), space.unconfirmed.begin(), space.unconfirmed.end());
    return apps;
}

Shared<Geometry> geometry_of(const ManagedSpace& space) {
    return std::make_shared<Geometry>(
        Geometry{space.tree.drained(cells_without_area(space)), space.unconfirmed});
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

void publish(Manager& manager, SpaceId id, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    space.published = geometry_of(space);
    space.is_published_stale = false;
    send_geometry(manager, id, Effort::work, context);
}

// MGR-11, DEL-2
void remove_cell(Manager& manager, SpaceId id, NodeId app, const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    space.tree.remove(app);
    erase_one(space.retiring, app);
    space.is_published_stale = true;
    const std::vector<NodeId> others = audience_of(space, context);
    manager.channels.post(app, {id, RemoveCell{others}}, context);
    for (const NodeId other : others) {
        manager.channels.post(other, {id, NotifyOfCellRemoval{app}}, context);
    }
    insert_sorted(space.former, app);
}

void run_round(Manager& manager, const Context& context) {
    for (std::size_t index = 0; index < manager.spaces.size(); ++index) {
        ManagedSpace& space = manager.spaces[index];
        const auto id = id_at<SpaceId>(index);
        if (space.is_shut_down) {
            continue;
        }
        if (space.is_published_stale) {
            publish(manager, id, context);
        } else {
            send_geometry(manager, id, Effort::housekeeping, context);
        }
        for (const NodeId app : std::exchange(space.empty, {})) {
            remove_cell(manager, id, app, context);
        }
    }
    context.arm_periodic(Timer::load_balance, context.settings().balance_period);
}

// MGR-4, MGR-5
Refusal add_cell(Manager& manager, ManagedSpace& space, const action::AddCell& add,
                 const Context& context) {
    if (space.tree.has_cell(add.app)) {
        return "that CellApp already has a cell in the space";
    }
    const NodeId split =
        add.split == no_node ? space.tree.cell_to_split(space.retiring) : add.split;
    if (!space.tree.has_cell(split)) {
        return "the CellApp to split has no cell in the space";
    }
    const action::Cut cut = add.cut.value_or(action::Cut{space.tree.next_axis(split), unbounded});
    space.tree.split(split, add.app, cut.axis, cut.at);
    insert_sorted(space.unconfirmed, add.app);
    erase_one(space.former, add.app);
    manager.channels.post(add.app, {add.space, AddCell{geometry_of(space)}}, context);
    publish(manager, add.space, context);
    return std::nullopt;
}

// MGR-10
Refusal retire_cell(Manager& manager, ManagedSpace& space, const action::RemoveCell& remove,
                    const Context& context) {
    const std::vector<NodeId> without_area = cells_without_area(space);
    if (!space.tree.has_cell(remove.app)) {
        return "that CellApp has no cell in the space";
    }
    if (contains(without_area, remove.app)) {
        return "that cell is still being added, or is being removed already";
    }
    if (space.tree.cells().size() == without_area.size() + 1) {
        return "no other cell could take over the space";
    }
    if (!context.settings().should_offload &&
        context.settings().world->placement == Placement::automatic) {
        return "with shouldOffload off, no pass could drain the cell";
    }
    insert_sorted(space.retiring, remove.app);
    manager.channels.post(remove.app, {remove.space, RetireCell{}}, context);
    publish(manager, remove.space, context);
    return std::nullopt;
}

Refusal move_border(Manager& manager, ManagedSpace& space, const action::MoveBorder& move,
                    const Context& context) {
    if (!space.tree.has_cell(move.app)) {
        return "that CellApp has no cell in the space";
    }
    if (!space.tree.move_border(move.app, move.to.axis, move.edge, move.to.at)) {
        return "that cell has no such border";
    }
    publish(manager, move.space, context);
    return std::nullopt;
}

// MGR-15
Refusal shut_down(Manager& manager, ManagedSpace& space, const action::ShutDownSpace& shut,
                  const Context& context) {
    if (!cells_without_area(space).empty()) {
        return "a cell of the space is still being added or removed";
    }
    space.is_shut_down = true;
    space.is_published_stale = false;
    for (const NodeId app : audience_of(space, context)) {
        manager.channels.post(app, {shut.space, ShutDownSpace{}}, context);
    }
    return std::nullopt;
}

void place_entity(Manager& manager, const Shared<Creation>& creation, const Context& context) {
    const ManagedSpace& space = manager.spaces[index_of(creation->data.space)];
    if (space.is_shut_down) {
        manager.channels.post(creation->base,
                              {creation->entity, CreateEntityReply{creation->request, false}},
                              context);
        return;
    }
    const NodeId app = space.published->tree.cell_at(creation->data.position);
    manager.channels.post(app, {creation->entity, CreateEntity{creation}}, context);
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
    if (entity_count == 0 && contains(space.retiring, app)) {
        insert_sorted(space.empty, app);
    }
}

void handle(Manager& manager, NodeId from, const Message& message, const Context& context) {
    std::visit(
        Overloaded{
            [&](const CreateEntity& create) { place_entity(manager, create.creation, context); },
            [&](const CreateEntityReply&) {
                manager.channels.post(context.settings().base_app, message, context);
            },
            [&](const AddCellReply&) { on_cell_confirmed(manager, message.space, from, context); },
            [&](const UpdateBounds& bounds) {
                on_bounds(manager.spaces[index_of(message.space)], from, bounds.entity_count);
            },
            [](const auto&) { sim::expect(false, "the message is meant for the manager"); },
        },
        message.body);
}

}  // namespace

void start(Manager& manager, const Context& context) {
    const WorldSpec& world = *context.settings().world;
    for (const SpaceSpec& spec : world.spaces) {
        const auto id = id_at<SpaceId>(manager.spaces.size());
        ManagedSpace& space = manager.spaces.emplace_back();
        space.tree = PartitionTree(spec.cells, world.names);
        space.unconfirmed = space.tree.cells();
        const Shared<Geometry> geometry = geometry_of(space);
        for (const NodeId app : space.unconfirmed) {
            manager.channels.post(app, {id, AddCell{geometry}}, context);
        }
    }
    context.arm_periodic(Timer::load_balance, context.settings().balance_period);
}

void create_entities(Manager& manager, const Context& context) {
    const std::vector<EntitySpec>& specs = context.settings().world->entities;
    for (std::size_t index = 0; index < specs.size(); ++index) {
        if (!specs[index].has_base) {
            const Creation creation{.entity = id_at<EntityId>(index),
                                    .data = first_cell_data(specs[index])};
            place_entity(manager, std::make_shared<Creation>(creation), context);
        }
    }
}

void on_packet(Manager& manager, NodeId from, const Packet& packet, const Context& context) {
    manager.channels.receive(from, packet, context, [&](const Message& message) {
        handle(manager, from, message, context);
    });
}

void on_timer(Manager& manager, Timer timer, const Context& context) {
    if (timer == Timer::load_balance) {
        run_round(manager, context);
    } else if (timer == Timer::resend) {
        manager.channels.resend(context);
    } else {
        manager.channels.send_delayed(context);
    }
}

void flush(Manager& manager, const Context& context) {
    manager.channels.send_delayed(context);
}

Refusal perform(Manager& manager, const Action& action, const Context& context) {
    const auto in_space = [&](const auto& what, const auto& act) -> Refusal {
        ManagedSpace& space = manager.spaces[index_of(what.space)];
        return space.is_shut_down ? Refusal("the space was shut down")
                                  : act(manager, space, what, context);
    };
    return std::visit(
        Overloaded{
            [&](const action::AddCell& what) { return in_space(what, add_cell); },
            [&](const action::RemoveCell& what) { return in_space(what, retire_cell); },
            [&](const action::MoveBorder& what) { return in_space(what, move_border); },
            [&](const action::ShutDownSpace& what) { return in_space(what, shut_down); },
            [](const auto&) { return Refusal("the manager cannot do that"); },
        },
        action);
}

bool has_round_to_run(const Manager& manager) {
    return std::ranges::any_of(manager.spaces, [](const ManagedSpace& space) {
        return !space.empty.empty() || space.is_published_stale;
    });
}

std::optional<PendingWork> pending_work(const Manager& manager, NodeId self, const Holds& holds) {
    if (has_round_to_run(manager)) {
        return PendingWork{self, no_entity, "a cell is still being removed"};
    }
    return manager.channels.pending_work(self, holds);
}

}  // namespace ghostsim::bigworld
