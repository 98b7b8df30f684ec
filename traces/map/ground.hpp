#pragma once

#include <optional>
#include <string>
#include <vector>

#include <ghostsim/traces/map/page.hpp>
#include <ghostsim/traces/map/subject.hpp>

namespace ghostsim::traces::map {

inline constexpr double ground_width = 640;

/// One CellApp's place on the page.
struct Region {
    NodeId node = no_node;
    Box box;
    /// If not, it is a plain box below the frame.
    bool is_to_scale = false;
    /// Such as "being drained", or nothing.
    std::string remark;
    std::size_t real_count = 0;
    std::size_t ghost_count = 0;
};

/// A coordinate, in metres, and where it is along its axis on the page.
struct Tick {
    std::string text;
    double place = 0;
};

/// The cells of one space on the page, with x to the right and z upwards.
struct Ground {
    /// What the frame shows. Nothing if the trace has no area and no position.
    std::optional<Rect> bounds;
    Box frame;
    /// Around the frame and all the plain boxes.
    Box whole;
    std::vector<Region> regions;
    /// Each cell grown by its ghost distance, and the bands that this adds.
    std::vector<Box> reaches;
    std::vector<Box> margins;
    Distance ghost_distance = 0;
    std::vector<Tick> x_ticks;
    std::vector<Tick> z_ticks;
    /// The plain boxes for which there is no room.
    std::size_t omitted_count = 0;

    /// Needs `bounds`. What lies beyond them is put on the frame.
    [[nodiscard]] Spot spot_of(Point point) const;
    [[nodiscard]] const Region* region_of(NodeId node) const;
};

Ground ground_of(SpaceId space, const Subject& subject);

}  // namespace ghostsim::traces::map
