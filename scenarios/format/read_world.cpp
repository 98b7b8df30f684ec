#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/format/read.hpp>
#include <ghostsim/scenarios/format/references.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>

namespace ghostsim::scenarios::format {
namespace {

/// A cell whose CellApp has no id yet, since ids follow from all the names.
struct NamedCell {
    std::string app;
    Rect rect;
    const Json* place = nullptr;
};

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
    // In a call's `from`, "cell", "base" and "client" are the entity's own parts.
    if (name == "*" || name == "cell" || name == "base" || name == "client" ||
        name.starts_with(client_prefix) || name == gateway_name ||
        std::ranges::count(protocol.built_in_nodes, name) > 0) {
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
    if (const Json* count = root.find("base_apps")) {
        world.base_app_count = read_integer<std::uint8_t>(*count, 1, base_apps_max);
        for (std::size_t index = 1; index < world.base_app_count; ++index) {
            if (apps.contains(nodes.emplace_back(base_app_name(index)))) {
                count->fail(fmt::format("a CellApp has the name of the BaseApp {}", nodes.back()));
            }
        }
    }
    for (const std::string& player : read_player_names(root)) {
        nodes.push_back(client_name_of(player));
    }
    std::ranges::sort(nodes);
    for (const std::string& app : apps) {
        world.apps.push_back(node_named(app, world.names));
    }
    for (std::size_t index = 0; index < spaces.size(); ++index) {
        world.spaces.push_back(make_space(layouts[index], *spaces[index], world.names));
    }
}

}  // namespace

WorldSpec read_world(const Json& root, const Protocol& protocol) {
    WorldSpec world;
    read_nodes_and_spaces(root, protocol, world);
    read_listed_entities(root, world);
    if (const Json* placement = root.find("placement")) {
        world.placement = id_at<Placement>(read_choice(*placement, "placement", placement_names));
    }
    return world;
}

}  // namespace ghostsim::scenarios::format
