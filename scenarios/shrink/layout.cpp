#include <algorithm>
#include <optional>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/layout.hpp>
#include <ghostsim/scenarios/shrink/renaming.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

/// The new ids in a list of `size` that loses `count` items from `first` on.
template <class Id>
std::map<Id, Id> closing_gap(std::size_t size, std::size_t first, std::size_t count, Id heir,
                             Id none) {
    std::map<Id, Id> new_ids;
    for (std::size_t index = first + count; index < size; ++index) {
        new_ids[id_at<Id>(index)] = id_at<Id>(index - count);
    }
    const Id new_heir = heir != none && new_ids.contains(heir) ? new_ids[heir] : heir;
    for (std::size_t index = first; index < first + count; ++index) {
        new_ids[id_at<Id>(index)] = new_heir;
    }
    return new_ids;
}

/// Stretches the cells on one side of a gap across it, if together they are exactly as wide.
std::optional<std::vector<CellSpec>> filled(std::vector<CellSpec> cells, const Rect& gap, Axis axis,
                                            Side side) {
    const Axis across = axis == Axis::x ? Axis::z : Axis::x;
    const auto gap_edge = side == Side::low ? &Rect::low : &Rect::high;
    const auto facing_edge = side == Side::low ? &Rect::high : &Rect::low;
    Distance width = 0;
    for (auto& [app, rect] : cells) {
        if ((rect.*facing_edge).along(axis) == (gap.*gap_edge).along(axis) &&
            rect.low.along(across) >= gap.low.along(across) &&
            rect.high.along(across) <= gap.high.along(across)) {
            (rect.*facing_edge).along(axis) = (gap.*facing_edge).along(axis);
            width += rect.high.along(across) - rect.low.along(across);
        }
    }
    const bool is_full = width == gap.high.along(across) - gap.low.along(across);
    return is_full ? std::optional(std::move(cells)) : std::nullopt;
}

/// No_node for a gap, which only a half-changed world has.
NodeId app_at(const std::vector<CellSpec>& cells, Point point) {
    const Rect bounds = bounds_of(cells);
    point = {std::clamp(point.x, bounds.low.x, bounds.high.x - 1),
             std::clamp(point.z, bounds.low.z, bounds.high.z - 1)};
    const auto found = std::ranges::find_if(cells, [&](const CellSpec& cell) {
        return cell.rect.low.x <= point.x && point.x < cell.rect.high.x &&
               cell.rect.low.z <= point.z && point.z < cell.rect.high.z;
    });
    return found == cells.end() ? no_node : found->app;
}

void close_gap(std::vector<CellSpec>& cells, const Rect& gap, NodeId heir) {
    std::vector<CellSpec> chosen;
    for (const Axis axis : {Axis::x, Axis::z}) {
        for (const Side side : {Side::low, Side::high}) {
            auto grown = filled(cells, gap, axis, side);
            if (grown && (chosen.empty() || app_at(*grown, centre_of(gap)) == heir)) {
                chosen = std::move(*grown);
            }
        }
    }
    if (!chosen.empty()) {
        cells = std::move(chosen);
    }
}

/// The node's name stays behind, but no file will list it.
Renaming without_client(const WorldSpec& world, EntityId player) {
    const NodeId client = node_named(client_name_of(world.names.of(player)), world.names);
    return client == no_node ? Renaming{} : Renaming{.nodes = {{client, no_node}}};
}

}  // namespace

void remove_client(Scenario& scenario, EntityId player) {
    scenario.world.entities[index_of(player)].client = ClientStart::none;
    without_client(scenario.world, player).apply(scenario);
}

void remove_last_base_app(Scenario& scenario) {
    WorldSpec& world = scenario.world;
    const NodeId last = node_named(base_app_name(--world.base_app_count), world.names);
    for (EntitySpec& entity : world.entities) {
        entity.base_app = entity.base_app == world.base_app_count ? 0 : entity.base_app;
    }
    // As with a client, the name stays behind.
    Renaming{.nodes = {{last, no_node}}}.apply(scenario);
}

Point centre_of(const Rect& rect) {
    const auto middle = [](Distance low, Distance high) {
        const Distance exact = low + ((high - low) / 2);
        const Distance round = exact / (10 * metre) * (10 * metre);
        return low < round && round < high ? round : exact;
    };
    return {middle(rect.low.x, rect.high.x), middle(rect.low.z, rect.high.z)};
}

NodeId host_at(const WorldSpec& world, SpaceId space, Point point) {
    return app_at(world.spaces[index_of(space)].cells, point);
}

void start_on(WorldSpec& world, EntityId entity, NodeId app) {
    EntitySpec& spec = world.entities[index_of(entity)];
    const CellSpec* cell = find_by(world.spaces[index_of(spec.space)].cells, &CellSpec::app, app);
    if (cell != nullptr && host_at(world, spec.space, spec.at) != app) {
        spec.at = centre_of(cell->rect);
    }
}

void remove_entities(Scenario& scenario, std::size_t first, std::size_t count, EntityId heir) {
    WorldSpec& world = scenario.world;
    Renaming renaming{.entities =
                          closing_gap(world.entities.size(), first, count, heir, no_entity)};
    for (std::size_t index = first; index < first + count; ++index) {
        renaming.nodes.merge(without_client(world, id_at<EntityId>(index)).nodes);
    }
    for (EntitySpec& entity : world.entities) {
        if (const auto renamed = renaming.entities.find(entity.rides);
            renamed != renaming.entities.end()) {
            entity.rides = renamed->second;
        }
    }
    erase_at(world.entities, first, count);
    erase_at(world.names.entities, first, count);
    renaming.apply(scenario);
}

void remove_property(Scenario& scenario, EntityId entity, PropertyId property) {
    const auto is_orphan = [&](Action* action) {
        auto* set = std::get_if<action::Set>(action);
        if (set == nullptr || set->entity != entity || set->property < property) {
            return false;
        }
        return std::exchange(set->property, id_at<PropertyId>(index_of(set->property) - 1)) ==
               property;
    };
    for (std::size_t index = scenario.steps.size(); index-- > 0;) {
        if (is_orphan(std::get_if<Action>(&scenario.steps[index].what))) {
            erase_at(scenario.steps, index);
        }
    }
    for (Script& script : scenario.world.scripts) {
        for (std::size_t index = script.size(); index-- > 0;) {
            if (is_orphan(&script[index])) {
                erase_at(script, index);
            }
        }
    }
    erase_at(scenario.world.entities[index_of(entity)].properties, index_of(property));
}

void remove_cell(WorldSpec& world, SpaceId space, NodeId app, NodeId heir) {
    std::vector<CellSpec>& cells = world.spaces[index_of(space)].cells;
    const auto cell = std::ranges::find(cells, app, &CellSpec::app);
    if (cell == cells.end() || cells.size() == 1) {
        return;
    }
    std::vector<EntityId> residents;
    for (std::size_t index = 0; index < world.entities.size(); ++index) {
        const EntitySpec& entity = world.entities[index];
        if (entity.space == space && app_at(cells, entity.at) == app) {
            residents.push_back(id_at<EntityId>(index));
        }
    }
    const Rect gap = cell->rect;
    cells.erase(cell);
    close_gap(cells, gap, heir);
    for (const EntityId resident : residents) {
        start_on(world, resident, heir);
    }
}

bool remove_app(Scenario& scenario, NodeId app, NodeId heir) {
    WorldSpec& world = scenario.world;
    const Renaming renaming{
        .nodes = closing_gap(world.names.nodes.size(), index_of(app), 1, heir, no_node)};
    const auto renamed = [&](NodeId node) { return node < app ? node : renaming.nodes.at(node); };
    for (std::size_t index = 0; index < world.spaces.size(); ++index) {
        std::vector<CellSpec>& cells = world.spaces[index].cells;
        if (heir == no_node || find_by(cells, &CellSpec::app, heir) != nullptr) {
            remove_cell(world, id_at<SpaceId>(index), app, heir);
        }
        for (CellSpec& cell : cells) {
            cell.app = renamed(cell.app);
        }
        std::ranges::sort(cells, {}, &CellSpec::app);
        if (cells.back().app == no_node) {
            return false;
        }
    }
    erase_one(world.apps, app);
    std::ranges::transform(world.apps, world.apps.begin(), renamed);
    erase_at(world.names.nodes, index_of(app));
    renaming.apply(scenario);
    return true;
}

void remove_space(Scenario& scenario, SpaceId space, SpaceId heir) {
    WorldSpec& world = scenario.world;
    for (std::size_t index = world.entities.size(); index-- > 0;) {
        EntitySpec& entity = world.entities[index];
        if (entity.space == space && heir == no_space) {
            remove_entities(scenario, index, 1);
        } else if (entity.space == space) {
            entity.space = heir;
            start_on(world, id_at<EntityId>(index), host_at(world, space, entity.at));
        }
    }
    const Renaming renaming{
        .spaces = closing_gap(world.spaces.size(), index_of(space), 1, heir, no_space)};
    const auto rename = [&](SpaceId& id) { id = id < space ? id : renaming.spaces.at(id); };
    for (EntitySpec& entity : world.entities) {
        rename(entity.space);
    }
    for (Crowd& crowd : scenario.crowds) {
        rename(crowd.space);
    }
    std::erase_if(scenario.crowds, [](const Crowd& crowd) { return crowd.space == no_space; });
    erase_at(world.spaces, index_of(space));
    erase_at(world.names.spaces, index_of(space));
    renaming.apply(scenario);
}

}  // namespace ghostsim::scenarios::shrinking
