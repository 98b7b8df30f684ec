#include <array>
#include <iterator>

#include <ghostsim/traces/map/placer.hpp>

namespace ghostsim::traces::map {
namespace {

constexpr double grain = 4;
constexpr double ring_gap = 6;
/// How many points further a box goes to leave one square of ink uncovered.
constexpr double ink_weight = 1.5;
/// The best first.
constexpr auto directions = std::to_array<Spot>({{1, 0},
                                                 {0, -1},
                                                 {0, 1},
                                                 {-1, 0},
                                                 {1, -1},
                                                 {1, 1},
                                                 {-1, -1},
                                                 {-1, 1},
                                                 {1, -0.5},
                                                 {1, 0.5},
                                                 {-1, -0.5},
                                                 {-1, 0.5},
                                                 {0.5, -1},
                                                 {-0.5, -1},
                                                 {0.5, 1},
                                                 {-0.5, 1}});

std::int64_t square_of(double coordinate) {
    return std::llround(std::floor(coordinate / grain));
}

}  // namespace

bool Placer::is_free(const Box& box) const {
    return std::ranges::none_of(taken_, [&](const Box& taken) { return taken.overlaps(box); });
}

void Placer::add_ink(Spot from, Spot to) {
    const std::int64_t count = square_of(from.distance_to(to)) + 1;
    for (std::int64_t step = 0; step <= count; ++step) {
        const Spot spot = from.towards(to, static_cast<double>(step) / static_cast<double>(count));
        ink_.emplace(square_of(spot.y), square_of(spot.x));
    }
}

double Placer::ink_under(const Box& box) const {
    std::ptrdiff_t count = 0;
    for (std::int64_t row = square_of(box.top); row <= square_of(box.bottom); ++row) {
        count += std::distance(ink_.lower_bound({row, square_of(box.left)}),
                               ink_.upper_bound({row, square_of(box.right)}));
    }
    return static_cast<double>(count);
}

std::optional<Box> Placer::place(const Wish& wish) {
    if (wish.width > wish.within.width() || wish.height > wish.within.height()) {
        return std::nullopt;
    }
    const Box centres = wish.within.grown(-wish.width / 2, -wish.height / 2);
    const Spot offset = wish.is_beside ? Spot{wish.width / 2, wish.height / 2} : Spot{};
    std::optional<Box> best;
    double best_cost = 0;
    for (int ring = 0; ring * ring_gap <= (best ? std::min(wish.reach, best_cost) : wish.reach);
         ++ring) {
        const double gap = ring * ring_gap;
        for (const Spot direction : directions) {
            const Box box =
                Box::around(centres.nearest_to({wish.near.x + (direction.x * (offset.x + gap)),
                                                wish.near.y + (direction.y * (offset.y + gap))}),
                            wish.width, wish.height);
            if (!is_free(box)) {
                continue;
            }
            const double cost = wish.is_beside ? box.nearest_to(wish.near).distance_to(wish.near) +
                                                     (ink_weight * ink_under(box))
                                               : box.centre().distance_to(wish.near);
            if (!best || cost < best_cost) {
                best = box;
                best_cost = cost;
            }
        }
    }
    if (best) {
        reserve(*best);
    }
    return best;
}

}  // namespace ghostsim::traces::map
