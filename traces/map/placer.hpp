#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <ghostsim/traces/map/page.hpp>

namespace ghostsim::traces::map {

/// Finds room for markers and labels. None overlaps another, and each covers as little ink as it
/// can.
class Placer {
public:
    void reserve(const Box& box) { taken_.push_back(box); }
    [[nodiscard]] bool is_free(const Box& box) const;
    void add_ink(Spot from, Spot to);

    struct Wish {
        double width = 0;
        double height = 0;
        Spot near;
        Box within;
        /// The box's edge is at most this far from `near`.
        double reach = 0;
        /// Otherwise it would rather be centred there.
        bool is_beside = true;
    };
    /// Reserves the box, if there is room for one.
    std::optional<Box> place(const Wish& wish);

private:
    [[nodiscard]] double ink_under(const Box& box) const;

    std::vector<Box> taken_;
    /// The squares of a coarse grid that a line or a dot touches.
    std::set<std::pair<std::int64_t, std::int64_t>> ink_;
};

}  // namespace ghostsim::traces::map
