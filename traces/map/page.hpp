#pragma once

#include <algorithm>
#include <cmath>

namespace ghostsim::traces::map {

/// On the page: in points, with y growing downwards.
struct Spot {
    double x = 0;
    double y = 0;

    [[nodiscard]] double distance_to(Spot other) const {
        return std::hypot(other.x - x, other.y - y);
    }
    /// That share of the way to the other.
    [[nodiscard]] Spot towards(Spot other, double share) const {
        return {std::lerp(x, other.x, share), std::lerp(y, other.y, share)};
    }
};

struct Box {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    static Box around(Spot centre, double width, double height) {
        return {centre.x - (width / 2), centre.y - (height / 2), centre.x + (width / 2),
                centre.y + (height / 2)};
    }

    [[nodiscard]] double width() const { return right - left; }
    [[nodiscard]] double height() const { return bottom - top; }
    [[nodiscard]] Spot centre() const { return {(left + right) / 2, (top + bottom) / 2}; }
    [[nodiscard]] bool has_area() const { return left < right && top < bottom; }
    [[nodiscard]] Box shared_with(const Box& other) const {
        return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                std::min(bottom, other.bottom)};
    }
    [[nodiscard]] bool overlaps(const Box& other) const { return shared_with(other).has_area(); }
    /// It shrinks to its centre at most.
    [[nodiscard]] Box grown(double across, double down) const {
        return around(centre(), std::max(0.0, width() + (2 * across)),
                      std::max(0.0, height() + (2 * down)));
    }
    [[nodiscard]] Spot nearest_to(Spot spot) const {
        return {std::max(left, std::min(spot.x, right)), std::max(top, std::min(spot.y, bottom))};
    }
};

}  // namespace ghostsim::traces::map
