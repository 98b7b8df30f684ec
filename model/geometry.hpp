#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

namespace ghostsim {

/// Millimetres. A speed is a Distance per second.
using Distance = std::int64_t;
inline constexpr Distance metre = 1000;

/// Further out than any position, and far enough from overflow to add to.
inline constexpr Distance unbounded = Distance{1} << 60U;

enum class Axis : std::uint8_t { x, z };

/// The two sides of a cut. A point on the cut is on the high side (MGR-1).
enum class Side : std::uint8_t { low, high };

struct Point {
    Distance x = 0;
    Distance z = 0;

    [[nodiscard]] constexpr Distance along(Axis axis) const { return axis == Axis::x ? x : z; }
    constexpr Distance& along(Axis axis) { return axis == Axis::x ? x : z; }
    friend bool operator==(const Point&, const Point&) = default;
};

struct Rect {
    Point low;
    Point high;

    [[nodiscard]] constexpr bool has_area() const { return low.x < high.x && low.z < high.z; }
    friend bool operator==(const Rect&, const Rect&) = default;
};

constexpr Rect square_around(Point centre, Distance half_width) {
    return {{centre.x - half_width, centre.z - half_width},
            {centre.x + half_width, centre.z + half_width}};
}

/// Edges included.
constexpr bool is_within(Point point, const Rect& rect) {
    return rect.low.x <= point.x && point.x <= rect.high.x && rect.low.z <= point.z &&
           point.z <= rect.high.z;
}

/// Whether `point` lies in the square of that half-width around `centre`, edges included.
constexpr bool is_within_square(Point point, Point centre, Distance half_width) {
    return is_within(point, square_around(centre, half_width));
}

/// The points that are within the squares around both ends of a step. There may be none.
constexpr Rect near_both(Point from, Point to, Distance half_width) {
    return {{std::max(from.x, to.x) - half_width, std::max(from.z, to.z) - half_width},
            {std::min(from.x, to.x) + half_width, std::min(from.z, to.z) + half_width}};
}

constexpr Point operator+(Point left, Point right) {
    return {left.x + right.x, left.z + right.z};
}

constexpr Point operator-(Point left, Point right) {
    return {left.x - right.x, left.z - right.z};
}

/// The column and the row of the point's square, in a grid with a corner at the origin.
constexpr Point square_of(Point point, Distance side) {
    const auto floor_of = [side](Distance along) {
        return (along / side) - (along % side < 0 ? 1 : 0);
    };
    return {floor_of(point.x), floor_of(point.z)};
}

/// Rounded down.
Distance distance_between(Point from, Point to);

/// Where one gets by going at most `stride` from `from` straight towards `to`.
Point step_towards(Point from, Point to, Distance stride);

/// In metres, without needless decimals: "210", "0.25".
std::string format_metres(Distance distance);

/// As in a scenario: "[210, 190.5]".
std::string format_point(Point point);

/// As in a scenario: "[0, 0, 200, 400]".
std::string format_rect(const Rect& rect);

}  // namespace ghostsim
