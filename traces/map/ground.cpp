#include <algorithm>
#include <array>
#include <span>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/partition_tree.hpp>
#include <ghostsim/traces/map/ground.hpp>

namespace ghostsim::traces::map {
namespace {

constexpr double frame_side_min = 160;
constexpr double plain_height = 96;
constexpr double plain_gap = 16;
constexpr std::size_t plain_columns = 3;
constexpr std::size_t plain_max = 18;

double length_of(const Rect& rect, Axis axis) {
    return static_cast<double>(rect.high.along(axis) - rect.low.along(axis));
}

bool is_inside(Point point, const Rect& rect) {
    return rect.low.x <= point.x && point.x < rect.high.x && rect.low.z <= point.z &&
           point.z < rect.high.z;
}

/// The cells to draw to scale. That of an ended process gives way once its ground is shared out.
std::vector<CellSpec> areas_in(SpaceId space, const Scene& scene) {
    std::vector<CellSpec> areas;
    std::vector<CellSpec> ended;
    for (const auto& [place, cell] : scene.cells) {
        if (place.first == space && cell.area) {
            (scene.process(place.second).has_ended() ? ended : areas)
                .push_back({place.second, *cell.area});
        }
    }
    for (const CellSpec& cell : ended) {
        const Point centre{(cell.rect.low.x + cell.rect.high.x) / 2,
                           (cell.rect.low.z + cell.rect.high.z) / 2};
        if (std::ranges::none_of(
                areas, [&](const CellSpec& heir) { return is_inside(centre, heir.rect); })) {
            areas.push_back(cell);
        }
    }
    return areas;
}

/// Around the cells, and whatever has strayed beyond them.
std::optional<Rect> bounds_in(SpaceId space, const Subject& subject, std::vector<CellSpec> parts) {
    const std::optional<Rect> of_cells =
        parts.empty() ? std::nullopt : std::optional(bounds_of(parts));
    const auto include = [&](SpaceId in, std::optional<Point> point) {
        if (in == space && point) {
            parts.push_back({.rect = {*point, *point}});
        }
    };
    for (const auto& [id, entity] : subject.scene.entities) {
        for (const auto& [node, real] : entity.reals) {
            include(real.space, real.at);
        }
    }
    for (const EntityId id : subject.featured) {
        const Entity& entity = subject.scene.entities.at(id);
        include(entity.latest.space, entity.latest.at);
        for (const Waypoint& waypoint : entity.path) {
            include(waypoint.space, waypoint.at);
        }
    }
    if (parts.empty()) {
        return std::nullopt;
    }
    Rect bounds = bounds_of(parts);
    const Distance air =
        std::max({(bounds.high.x - bounds.low.x) / 20, (bounds.high.z - bounds.low.z) / 20, metre});
    for (const Axis axis : {Axis::x, Axis::z}) {
        const bool is_flat = length_of(bounds, axis) == 0;
        if (is_flat || !of_cells || bounds.low.along(axis) < of_cells->low.along(axis)) {
            bounds.low.along(axis) -= air;
        }
        if (is_flat || !of_cells || bounds.high.along(axis) > of_cells->high.along(axis)) {
            bounds.high.along(axis) += air;
        }
    }
    return bounds;
}

Box frame_for(const Rect& bounds, std::size_t cell_count) {
    const double frame_height_max = cell_count > 4 ? 600 : 420;
    const double scale = std::min(ground_width / length_of(bounds, Axis::x),
                                  frame_height_max / length_of(bounds, Axis::z));
    return {0, 0, std::max(frame_side_min, scale * length_of(bounds, Axis::x)),
            std::max(frame_side_min, scale * length_of(bounds, Axis::z))};
}

Box box_of(const Rect& rect, const Ground& ground) {
    const Spot low = ground.spot_of(rect.low);
    const Spot high = ground.spot_of(rect.high);
    return {low.x, high.y, high.x, low.y};
}

/// A space's outer edges are unbounded.
Rect stretched(Rect area, const Rect& of_cells, const Rect& bounds) {
    for (const Axis axis : {Axis::x, Axis::z}) {
        for (Point Rect::* const corner : {&Rect::low, &Rect::high}) {
            if ((area.*corner).along(axis) == (of_cells.*corner).along(axis)) {
                (area.*corner).along(axis) = (bounds.*corner).along(axis);
            }
        }
    }
    return area;
}

void add_ticks(Ground& ground, std::span<const CellSpec> areas) {
    for (const Axis axis : {Axis::x, Axis::z}) {
        std::set<Distance> edges{ground.bounds->low.along(axis), ground.bounds->high.along(axis)};
        for (const CellSpec& area : areas) {
            edges.insert({area.rect.low.along(axis), area.rect.high.along(axis)});
        }
        for (const Distance edge : edges) {
            const Spot spot = ground.spot_of({edge, edge});
            (axis == Axis::x ? ground.x_ticks : ground.z_ticks)
                .push_back({format_metres(edge), axis == Axis::x ? spot.x : spot.y});
        }
    }
}

/// Four bands around the cell. Those beyond the frame are empty.
void add_margins(Ground& ground, const Rect& area, Distance reach) {
    const Point diagonal{reach, reach};
    const Box inner = box_of(area, ground);
    const Box outer = box_of({area.low - diagonal, area.high + diagonal}, ground);
    for (const Box& band : {Box{outer.left, outer.top, inner.left, outer.bottom},
                            Box{inner.right, outer.top, outer.right, outer.bottom},
                            Box{outer.left, outer.top, outer.right, inner.top},
                            Box{outer.left, inner.bottom, outer.right, outer.bottom}}) {
        if (band.has_area()) {
            ground.margins.push_back(band);
        }
    }
    ground.reaches.push_back(outer);
    ground.ghost_distance = std::max(ground.ghost_distance, reach);
}

void add_cells_to_scale(Ground& ground, SpaceId space, std::vector<CellSpec> areas,
                        const Scene& scene) {
    const Rect of_cells = areas.empty() ? Rect{} : bounds_of(areas);
    for (CellSpec& area : areas) {
        area.rect = stretched(area.rect, of_cells, *ground.bounds);
        ground.regions.push_back({area.app, box_of(area.rect, ground), true});
        const Distance reach = scene.cells.at({space, area.app}).ghost_distance;
        if (reach > 0 && areas.size() > 1) {
            add_margins(ground, area.rect, reach);
        }
    }
    add_ticks(ground, areas);
}

/// Every node that has a cell, a real or a ghost in the space, or is being offloaded a real.
std::map<NodeId, Region> residents_of(SpaceId space, const Scene& scene) {
    std::map<NodeId, Region> residents;
    for (const auto& [id, entity] : scene.entities) {
        for (const auto& [node, real] : entity.reals) {
            if (real.space == space) {
                ++residents[node].real_count;
            }
        }
        for (const auto& [node, ghost] : entity.ghosts) {
            if (ghost.space == space) {
                ++residents[node].ghost_count;
            }
        }
        if (const std::optional<Flight>& flight = entity.flight; flight && !flight->is_teleport &&
                                                                 flight->to != no_node &&
                                                                 entity.latest.space == space) {
            residents.try_emplace(flight->to);
        }
    }
    for (const auto& [place, cell] : scene.cells) {
        constexpr std::array remarks{"", "being drained", "removed"};
        if (place.first == space) {
            residents[place.second].remark = remarks.at(index_of(cell.phase));
        }
    }
    return residents;
}

Box plain_box(std::size_t index, double top) {
    constexpr double width = (ground_width + plain_gap) / plain_columns;
    const std::size_t row = index / plain_columns;
    const Spot corner{static_cast<double>(index % plain_columns) * width,
                      top + (static_cast<double>(row) * (plain_height + plain_gap))};
    return {corner.x, corner.y, corner.x + width - plain_gap, corner.y + plain_height};
}

}  // namespace

Spot Ground::spot_of(Point point) const {
    const auto share = [&](Axis axis) {
        const auto offset = static_cast<double>(point.along(axis) - bounds->low.along(axis));
        return std::clamp(offset / length_of(*bounds, axis), 0.0, 1.0);
    };
    return {frame.width() * share(Axis::x), frame.height() * (1 - share(Axis::z))};
}

const Region* Ground::region_of(NodeId node) const {
    return find_by(regions, &Region::node, node);
}

Ground ground_of(SpaceId space, const Subject& subject) {
    const Scene& scene = subject.scene;
    const std::vector<CellSpec> areas = areas_in(space, scene);
    Ground ground{.bounds = bounds_in(space, subject, areas)};
    if (ground.bounds) {
        ground.frame = frame_for(*ground.bounds, areas.size());
        add_cells_to_scale(ground, space, areas, scene);
    }
    ground.whole = {0, 0, ground_width, ground.frame.bottom};

    std::map<NodeId, Region> residents = residents_of(space, scene);
    if (subject.spaces.size() == 1) {
        // A cell that was deleted too early is no longer there, and is still the culprit.
        for (const Violation* violation : subject.violations) {
            if (violation->property == "cell-deletion" && violation->node != no_node) {
                residents.try_emplace(violation->node, Region{.remark = "has no cell"});
            }
        }
    }
    const double plain_top = ground.bounds ? ground.frame.bottom + (2 * plain_gap) : 0;
    std::size_t plain_count = 0;
    for (auto& [node, resident] : residents) {
        resident.node = node;
        if (Region* const drawn = find_by(ground.regions, &Region::node, node)) {
            resident.box = drawn->box;
            resident.is_to_scale = true;
            *drawn = resident;
        } else if (plain_count < plain_max) {
            resident.box = plain_box(plain_count++, plain_top);
            if (!areas.empty() && resident.remark.empty()) {
                resident.remark =
                    scene.cells.contains({space, node}) ? "covers nothing" : "has no cell";
            }
            ground.whole.bottom = resident.box.bottom;
            ground.regions.push_back(resident);
        } else {
            ++ground.omitted_count;
        }
    }
    return ground;
}

}  // namespace ghostsim::traces::map
