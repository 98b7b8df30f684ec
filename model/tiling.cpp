#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/tiling.hpp>

namespace ghostsim {
namespace {

bool covers(const Rect& rect, Point point) {
    return rect.low.x <= point.x && point.x < rect.high.x && rect.low.z <= point.z &&
           point.z < rect.high.z;
}

void refuse_overlaps(std::span<const CellSpec> cells, const Names& names) {
    for (std::size_t index = 0; index < cells.size(); ++index) {
        const CellSpec& first = cells[index];
        if (!first.rect.has_area()) {
            throw InputError(
                fmt::format("cell {} has no area: [x0, z0, x1, z1] needs x0 < x1 and z0 < z1",
                            names.of(first.app)));
        }
        for (const CellSpec& second : cells.first(index)) {
            const Point corner{std::max(first.rect.low.x, second.rect.low.x),
                               std::max(first.rect.low.z, second.rect.low.z)};
            if (covers(first.rect, corner) && covers(second.rect, corner)) {
                throw InputError(fmt::format("cells {} and {} overlap at {}", names.of(second.app),
                                             names.of(first.app), format_point(corner)));
            }
        }
    }
}

// The lowest corner of any gap has a cell's high edge, or the space's low edge, on each axis.
void refuse_gaps(std::span<const CellSpec> cells) {
    const Rect bounds = bounds_of(cells);
    std::vector<Distance> xs{bounds.low.x};
    std::vector<Distance> zs{bounds.low.z};
    for (const CellSpec& cell : cells) {
        xs.push_back(cell.rect.high.x);
        zs.push_back(cell.rect.high.z);
    }
    for (std::vector<Distance>* edges : {&xs, &zs}) {
        std::ranges::sort(*edges);
        edges->erase(std::ranges::unique(*edges).begin(), edges->end());
    }
    for (const Distance z : zs) {
        for (const Distance x : xs) {
            const auto covers_corner = [&](const CellSpec& cell) {
                return covers(cell.rect, {x, z});
            };
            if (covers(bounds, {x, z}) && std::ranges::none_of(cells, covers_corner)) {
                throw InputError(fmt::format("the cells leave a gap at {}", format_point({x, z})));
            }
        }
    }
}

}  // namespace

Rect bounds_of(std::span<const CellSpec> cells) {
    Rect bounds = cells.front().rect;
    for (const CellSpec& cell : cells) {
        for (const Axis axis : {Axis::x, Axis::z}) {
            bounds.low.along(axis) = std::min(bounds.low.along(axis), cell.rect.low.along(axis));
            bounds.high.along(axis) = std::max(bounds.high.along(axis), cell.rect.high.along(axis));
        }
    }
    return bounds;
}

void check_tiling(std::span<const CellSpec> cells, const Names& names) {
    if (cells.empty()) {
        throw InputError("a space needs at least one cell");
    }
    refuse_overlaps(cells, names);
    refuse_gaps(cells);
}

}  // namespace ghostsim
