#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include <ghostsim/traces/sequence/labelled_lines.hpp>

namespace ghostsim::traces::sequence {
namespace {

constexpr LabelLimits line_name_limits{.font_size = 9, .width = 135, .lines = 1};
/// Clears a lifeline's symbols, and leaves room for an arrowhead.
constexpr double end_clearance = 13;

Spot along(Spot from, Spot to, double share) {
    return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

/// The shares of the way between which the line is inside the box (Liang and Barsky).
std::optional<std::pair<double, double>> passage(Spot from, Spot to, const Box& box) {
    double enter = 0;
    double leave = 1;
    const auto clip = [&](double start, double end, double low, double high) {
        if (start == end) {
            leave = start < low || start > high ? -1 : leave;
            return;
        }
        const double at_low = (low - start) / (end - start);
        const double at_high = (high - start) / (end - start);
        enter = std::max(enter, std::min(at_low, at_high));
        leave = std::min(leave, std::max(at_low, at_high));
    };
    clip(from.x, to.x, box.left(), box.right());
    clip(from.y, to.y, box.top(), box.bottom());
    return enter <= leave ? std::optional(std::pair(enter, leave)) : std::nullopt;
}

bool touches(const LabelledLine& line, Box box) {
    box.width += 3;
    box.height += 3;
    return std::ranges::adjacent_find(line.spots, [&box](Spot from, Spot to) {
               return passage(from, to, box).has_value();
           }) != line.spots.end();
}

bool overlap(const Box& one, const Box& other) {
    return one.left() < other.right() && other.left() < one.right() && one.top() < other.bottom() &&
           other.top() < one.bottom();
}

/// The best first.
std::vector<Box> places_for(const LabelledLine& line, double width, double height) {
    const Spot from = line.spots.front();
    const Spot to = line.spots.back();
    const double side = line.spots[1].x > from.x ? 1 : -1;
    const double reach = end_clearance + (width / 2);
    std::vector<Box> places;
    if (line.spots.size() == 2) {
        // Above a flat line, which a gap would leave too little of.
        const double slope = (to.y - from.y) / std::abs(to.x - from.x);
        const double lift = (slope * width / 2) + (height / 2) + 1;
        constexpr int steps = 24;
        for (int step = 1; step < steps; ++step) {
            const Spot spot = along(from, to, static_cast<double>(step) / steps);
            const bool is_flat = slope * width < 2 * height;
            if (std::min(std::abs(spot.x - from.x), std::abs(spot.x - to.x)) >= reach ||
                (!is_flat && std::min(spot.y - from.y, to.y - spot.y) > 2 * height)) {
                places.push_back({{spot.x, spot.y - (is_flat ? lift : 0)}, width, height});
                places.push_back({spot, width, height});
            }
        }
    }
    places.push_back({{from.x + (side * reach), from.y - (height / 2) - 1}, width, height});
    places.push_back({{to.x + (side * (reach + end_clearance / 2)), to.y}, width, height});
    places.push_back({{from.x - (side * reach), from.y}, width, height});
    return places;
}

void draw_around(Canvas& canvas, const LabelledLine& line, const std::optional<Box>& gap) {
    const Spot from = line.spots.front();
    const Spot to = line.spots.back();
    const auto inside = gap && line.spots.size() == 2 ? passage(from, to, *gap) : std::nullopt;
    if (!inside) {
        canvas.line(line.spots, line.pen);
        return;
    }
    Pen headless = line.pen;
    headless.arrowhead = "none";
    canvas.line({from, along(from, to, inside->first)}, headless);
    canvas.line({along(from, to, inside->second), to}, line.pen);
}

}  // namespace

void draw_labelled(Canvas& canvas, const std::vector<LabelledLine>& lines,
                   std::vector<Box> obstacles) {
    for (const LabelledLine& line : lines) {
        const Label label = make_label(line.name, line_name_limits);
        const auto is_free = [&](const Box& place) {
            return std::ranges::none_of(
                       obstacles, [&place](const Box& other) { return overlap(place, other); }) &&
                   std::ranges::none_of(lines, [&](const LabelledLine& other) {
                       return (&other != &line || line.spots.size() > 2) && touches(other, place);
                   });
        };
        const std::vector<Box> places =
            line.name.empty() ? std::vector<Box>() : places_for(line, label.width, label.height());
        const auto place = std::ranges::find_if(places, is_free);
        if (place != places.end()) {
            canvas.text(*place, label, line.pen.colour);
            obstacles.push_back({place->centre, place->width + 16, place->height});
        }
        draw_around(canvas, line, place != places.end() ? std::optional(*place) : std::nullopt);
    }
}

}  // namespace ghostsim::traces::sequence
