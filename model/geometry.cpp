#include <cmath>

#include <fmt/format.h>

#include <ghostsim/model/geometry.hpp>

namespace ghostsim {

// IEEE 754 fixes the result of each operation used here, so every compiler agrees. It does not
// fix std::hypot.
Distance distance_between(Point from, Point to) {
    const auto dx = static_cast<double>(to.x - from.x);
    const auto dz = static_cast<double>(to.z - from.z);
    return static_cast<Distance>(std::sqrt((dx * dx) + (dz * dz)));
}

Point step_towards(Point from, Point to, Distance stride) {
    const auto dx = static_cast<double>(to.x - from.x);
    const auto dz = static_cast<double>(to.z - from.z);
    const double length = std::sqrt((dx * dx) + (dz * dz));
    if (length <= static_cast<double>(stride)) {
        return to;
    }
    const double share = static_cast<double>(stride) / length;
    return {from.x + std::llround(dx * share), from.z + std::llround(dz * share)};
}

std::string format_metres(Distance distance) {
    return fmt::format("{}", static_cast<double>(distance) / metre);
}

std::string format_point(Point point) {
    return fmt::format("[{}, {}]", format_metres(point.x), format_metres(point.z));
}

std::string format_rect(const Rect& rect) {
    return fmt::format("[{}, {}, {}, {}]", format_metres(rect.low.x), format_metres(rect.low.z),
                       format_metres(rect.high.x), format_metres(rect.high.z));
}

}  // namespace ghostsim
