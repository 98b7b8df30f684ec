#include <algorithm>
#include <array>
#include <numeric>

#include <ghostsim/model/bigworld/cellapp/load.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr std::array<Load, 5> level_loads{1250, 2500, 5000, 10'000, 20'000};

/// `places` are the reals', ascending from the edge. Each cut falls midway between two.
std::vector<Level> levels_from(const std::vector<Distance>& places, Load per_real) {
    std::vector<Level> levels;
    std::size_t count = 0;
    for (const Load wanted : level_loads) {
        while (count < places.size() && (static_cast<Load>(count) * per_real <= wanted ||
                                         places[count] == places[count - 1])) {
            ++count;
        }
        levels.push_back(
            {count < places.size() ? std::midpoint(places[count], places[count - 1]) : unbounded,
             static_cast<Load>(count) * per_real});
    }
    return levels;
}

CellBounds bounds_of(const Turn& turn, SpaceId space, const Cell& cell) {
    CellBounds bounds{space, static_cast<std::uint32_t>(cell.reals.size())};
    for (const Axis axis : {Axis::x, Axis::z}) {
        for (const Distance sign : {1, -1}) {
            std::vector<Distance> places;
            places.reserve(cell.reals.size());
            for (const EntityId id : cell.reals) {
                places.push_back(sign * turn.find(id)->replica.position.along(axis));
            }
            std::ranges::sort(places);
            for (Level& level :
                 bounds.levels.emplace_back(levels_from(places, turn.settings().load_per_real))) {
                level.at *= sign;
            }
        }
    }
    return bounds;
}

}  // namespace

void measure_load(const Turn& turn, InformOfLoad& report) {
    for (const auto& [space, cell] : turn.app.cells) {
        const auto real_count = std::ssize(cell.reals);
        report.load +=
            (real_count * turn.settings().load_per_real) +
            ((turn.app.populations[index_of(space)] - real_count) * turn.settings().load_per_ghost);
        report.bounds.push_back(bounds_of(turn, space, cell));
    }
}

}  // namespace ghostsim::bigworld
