#include <algorithm>
#include <set>

#include <fmt/core.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/references.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>

namespace ghostsim::scenarios::format {
namespace {

constexpr Distance crowd_speed = 5 * metre;

/// A cell whose CellApp has no id yet, since ids follow from all the names.
struct NamedCell {
    std::string app;
    Rect rect;
    const Json* place = nullptr;
};

const std::string& name_of(const Json& member) {
    if (member.key.empty()) {
        member.fail("a name cannot be empty");
    }
    return member.key;
}

std::string grid_app_name(std::int64_t index, std::int64_t count) {
    constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    if (count <= std::ssize(letters)) {
        return std::string(letters.substr(index, 1));
    }
    return fmt::format("app{:0{}}", index + 1, std::to_string(count).size());
}

std::vector<NamedCell> read_grid(const Json& space) {
    const Json& grid = space.at("grid");
    const auto shape = read_tuple(grid, 2, "[columns, rows]");
    const std::int64_t columns = read_signed(*shape[0], 1, apps_max);
    const std::int64_t rows = read_signed(*shape[1], 1, apps_max);
    if (columns * rows > std::int64_t{apps_max}) {
        grid.last_changed().fail(
            fmt::format("{} cells need more than {} CellApps", columns * rows, apps_max));
    }
    const auto size = read_tuple(space.at("size"), 2, "a size [x, z]");
    const Distance width = read_distance(*size[0], columns);
    const Distance depth = read_distance(*size[1], rows);
    const auto corner = [&](std::int64_t column, std::int64_t row) {
        return Point{.x = width * column / columns, .z = depth * row / rows};
    };

    std::vector<NamedCell> cells;
    for (std::int64_t row = 0; row < rows; ++row) {
        for (std::int64_t column = 0; column < columns; ++column) {
            cells.push_back({.app = grid_app_name((row * columns) + column, columns * rows),
                             .rect = {corner(column, row), corner(column + 1, row + 1)},
                             .place = &grid});
        }
    }
    return cells;
}

/// Sorted by name.
std::vector<NamedCell> read_cells(const Json& space) {
    allow_keys(space, {"cells", "grid", "size"});
    const Json* listed = space.find("cells");
    if (listed == nullptr) {
        if (space.children.empty()) {
            space.fail(R"(missing key "cells", or "grid" with "size")");
        }
        return read_grid(space);
    }
    if (space.children.size() > 1) {
        space.last_changed().fail(R"(give either "cells", or "grid" with "size", but not both)");
    }
    std::vector<NamedCell> cells;
    for (const Json* cell : listed->members()) {
        const auto edges = read_tuple(*cell, 4, "a rectangle [x0, z0, x1, z1]");
        cells.push_back({.app = cell->key,
                         .rect = {{read_coordinate(*edges[0]), read_coordinate(*edges[1])},
                                  {read_coordinate(*edges[2]), read_coordinate(*edges[3])}},
                         .place = cell});
    }
    return cells;
}

void add_app(const std::string& name, const Json& place, const Protocol& protocol,
             std::set<std::string>& apps) {
    if (name.empty()) {
        place.fail("a name cannot be empty");
    }
    // In a call's `from`, "cell" and "base" are the entity's own halves.
    if (name == "*" || name == "cell" || name == "base" || name == "cellappmgr" ||
        is_unmodelled_node(name) || std::ranges::count(protocol.built_in_nodes, name) > 0) {
        place.fail(
            fmt::format("the name {} is reserved, so a CellApp cannot take it", excerpt(name)));
    }
    apps.insert(name);
    if (apps.size() > apps_max) {
        place.fail(fmt::format("more than {} CellApps", apps_max));
    }
}

void add_spare_apps(const Json& json, const Protocol& protocol, std::set<std::string>& apps) {
    std::set<std::string> listed;
    for (const Json* app : json.items()) {
        if (!listed.insert(app->text()).second) {
            app->fail(excerpt(app->text()) + " is listed twice");
        }
        add_app(app->text(), *app, protocol, apps);
    }
}

NodeId node_named(const std::string& name, const Names& names) {
    return id_at<NodeId>(std::ranges::lower_bound(names.nodes, name) - names.nodes.begin());
}

SpaceSpec make_space(const std::vector<NamedCell>& cells, const Json& json, const Names& names) {
    SpaceSpec space;
    for (const NamedCell& cell : cells) {
        space.cells.push_back({.app = node_named(cell.app, names), .rect = cell.rect});
    }
    try {
        [[maybe_unused]] const PartitionTree tree(space.cells, names);
    } catch (const InputError& error) {
        json.children.front()->last_changed().fail(error.what());
    }
    return space;
}

void read_nodes_and_spaces(const Json& root, const Protocol& protocol, WorldSpec& world) {
    const auto spaces = root.members_of("spaces");
    std::vector<std::vector<NamedCell>> layouts;
    std::set<std::string> apps;
    std::size_t cell_count = 0;
    for (const Json* space : spaces) {
        world.names.spaces.push_back(name_of(*space));
        layouts.push_back(read_cells(*space));
        for (const NamedCell& cell : layouts.back()) {
            add_app(cell.app, *cell.place, protocol, apps);
        }
        cell_count += layouts.back().size();
        if (cell_count > cells_max) {
            space->fail(fmt::format("more than {} cells in all", cells_max));
        }
    }
    if (const Json* spares = root.find("apps")) {
        add_spare_apps(*spares, protocol, apps);
    }

    std::vector<std::string>& nodes = world.names.nodes;
    nodes.assign(apps.begin(), apps.end());
    nodes.insert(nodes.end(), protocol.built_in_nodes.begin(), protocol.built_in_nodes.end());
    std::ranges::sort(nodes);
    for (const std::string& app : apps) {
        world.apps.push_back(node_named(app, world.names));
    }
    for (std::size_t index = 0; index < spaces.size(); ++index) {
        world.spaces.push_back(make_space(layouts[index], *spaces[index], world.names));
    }
}

/// Flags with no value beside them are a mistake, rather than an object that the property holds.
bool is_long_form(const Json& json) {
    if (!json.is(Json::Kind::object)) {
        return false;
    }
    const Json* flags = json.find("flags");
    return json.find("value") != nullptr ||
           (flags != nullptr && std::ranges::count(domain_names, flags->scalar) > 0);
}

PropertySpec read_property(const Json& json, bool has_base) {
    if (!is_long_form(json)) {
        return {.name = name_of(json), .value = json.compact()};
    }
    allow_keys(json, {"value", "flags", "persistent"});
    PropertySpec property{.name = name_of(json),
                          .value = json.at("value").compact(),
                          .is_persistent = read_flag_or(json, "persistent", false)};
    if (const Json* flags = json.find("flags")) {
        property.domain = id_at<Domain>(read_choice(*flags, "flags", domain_names));
        if (is_on_base(property.domain) && !has_base) {
            flags->fail("the property would live on the Base, and this entity has none");
        }
    }
    return property;
}

EntitySpec read_entity_spec(const Json& json, const WorldSpec& world) {
    allow_keys(json, {"space", "at", "base", "cell", "client", "volatile", "properties", "rides",
                      "offloads", "appeal_radius", "wander"});
    if (read_flag_or(json, "client", false)) {
        fail_unmodelled(json.at("client"), "clients");
    }
    if (const Json* rides = json.find("rides")) {
        fail_unmodelled(*rides, "vehicles");
    }
    EntitySpec entity{.space = read_space_of(json, world),
                      .at = read_point(json.at("at")),
                      .has_base = read_flag_or(json, "base", true),
                      .starts_with_cell = read_flag_or(json, "cell", true),
                      .is_volatile = read_flag_or(json, "volatile", true)};
    if (!entity.has_base && !entity.starts_with_cell) {
        json.last_changed().fail(R"(an entity with "cell": false needs a Base)");
    }
    if (const Json* radius = json.find("appeal_radius")) {
        entity.appeal_radius = read_distance(*radius);
    }
    if (const Json* offloads = json.find("offloads")) {
        entity.offloads = read_integer<std::uint16_t>(*offloads);
    }
    if (const Json* speed = json.find("wander")) {
        entity.wander_speed = read_speed(*speed, 0);
    }
    for (const Json* property : json.members_of("properties")) {
        if (entity.properties.size() == properties_max) {
            property->fail(fmt::format("more than {} properties", properties_max));
        }
        entity.properties.push_back(read_property(*property, entity.has_base));
    }
    return entity;
}

}  // namespace

WorldSpec read_world(const Json& root, const Protocol& protocol) {
    WorldSpec world;
    read_nodes_and_spaces(root, protocol, world);
    for (const Json* entity : root.members_of("entities")) {
        world.names.entities.push_back(name_of(*entity));
        world.entities.push_back(read_entity_spec(*entity, world));
    }
    if (const Json* placement = root.find("placement")) {
        world.placement = id_at<Placement>(read_choice(*placement, "placement", placement_names));
    }
    return world;
}

std::vector<Crowd> read_crowds(const Json& json, const WorldSpec& world) {
    std::vector<Crowd> crowds;
    std::uint32_t walkers = 0;
    for (const Json* item : json.one_or_many()) {
        allow_keys(*item, {"space", "count", "speed", "clients"});
        const Json* clients = item->find("clients");
        if (clients != nullptr && read_unsigned(*clients, 0, walkers_max) > 0) {
            fail_unmodelled(*clients, "clients");
        }
        const Json* speed = item->find("speed");
        crowds.push_back({.space = read_space_of(*item, world),
                          .count = read_integer<std::uint32_t>(item->at("count"), 0, walkers_max),
                          .speed = speed == nullptr ? crowd_speed : read_speed(*speed, 0)});
        walkers += crowds.back().count;
        if (walkers > walkers_max) {
            json.last_changed().fail(fmt::format("more than {} walkers in all", walkers_max));
        }
    }
    return crowds;
}

}  // namespace ghostsim::scenarios::format
