#include <algorithm>
#include <cmath>

#include <ghostsim/traces/sequence/symbols.hpp>

namespace ghostsim::traces::sequence {
namespace {

constexpr double bar_width = 8;

palette::Colours solid(std::string_view colour) {
    return {colour, colour, colour};
}

void draw_cross(Canvas& canvas, Spot spot, double reach, const Pen& pen) {
    for (const double side : {-reach, reach}) {
        canvas.line({{spot.x - side, spot.y - reach}, {spot.x + side, spot.y + reach}}, pen);
    }
}

Box bar(Spot top, double bottom, double width) {
    return Box::between({top.x - (width / 2), top.y}, {top.x + (width / 2), bottom});
}

}  // namespace

const palette::Colours& colours_of(Mark mark) {
    switch (mark) {
        case Mark::real:
            return palette::real;
        case Mark::ghost:
            return palette::ghost;
        case Mark::store:
        case Mark::replay:
            return palette::buffer;
        case Mark::drop:
        case Mark::fault:
        case Mark::crash:
        case Mark::cut:
            return palette::fault;
        case Mark::violation:
            return palette::violation;
        default:
            return palette::plain;
    }
}

void draw_mark(Canvas& canvas, Mark mark, Spot spot) {
    const palette::Colours buffered{"#f5c518", palette::ink, ""};
    const palette::Colours hollow{"white", palette::ink, ""};
    switch (mark) {
        case Mark::none:
            break;
        case Mark::plain:
        case Mark::real:
        case Mark::ghost:
            canvas.shape({spot, 6, 6}, hollow, "circle");
            break;
        case Mark::store:
            canvas.shape({{spot.x, spot.y - 1}, 15, 12}, buffered, "invtriangle");
            break;
        case Mark::replay:
            canvas.shape({{spot.x, spot.y + 1}, 15, 12}, buffered, "triangle");
            break;
        case Mark::drop:
            draw_cross(canvas, spot, 3.5, {palette::fault.line, 2});
            break;
        case Mark::resend:
            canvas.shape({spot, 11, 11}, hollow, "circle");
            canvas.shape({spot, 5, 5}, solid(palette::ink), "circle");
            break;
        case Mark::fault:
            canvas.shape({spot, 13, 13}, {"#f08a24", palette::ink, ""}, "diamond");
            break;
        case Mark::crash:
            draw_cross(canvas, spot, 6, {palette::ink, 3});
            break;
        case Mark::cut:
        case Mark::heal:
            canvas.line({{spot.x - 12, spot.y}, {spot.x - 5, spot.y}}, {palette::fault.line, 2});
            break;
        case Mark::violation:
            canvas.shape({spot, 17, 17}, {palette::violation.line, palette::ink, ""}, "star");
            break;
    }
}

void draw_role(Canvas& canvas, Role role, Health health, Spot top, double bottom) {
    if (health == Health::down) {
        canvas.line({top, {top.x, bottom}}, {"#777777", 2, "dotted"});
        return;
    }
    switch (role) {
        case Role::absent:
            canvas.shape(bar(top, bottom, 1), solid("#bbbbbb"));
            break;
        case Role::real:
            canvas.shape(bar(top, bottom, bar_width), solid(palette::real.line));
            break;
        case Role::ghost:
            canvas.shape(bar(top, bottom, bar_width), palette::ghost);
            break;
        case Role::base:
            canvas.shape(bar(top, bottom, 3), solid("#7a5c99"));
            break;
    }
    if (health == Health::still) {
        // One line to and fro hatches the bar.
        std::vector<Spot> spots;
        const int count = std::max(2, static_cast<int>((bottom - top.y) / 3));
        for (int index = 0; index <= count; ++index) {
            spots.push_back({top.x + (index % 2 == 0 ? -6 : 6),
                             std::lerp(top.y, bottom, static_cast<double>(index) / count)});
        }
        canvas.line(spots, {palette::ink, 0.6});
    }
}

void draw_storing(Canvas& canvas, Spot top, double bottom) {
    canvas.shape(bar({top.x + 8, top.y}, bottom, 3), {"#f5c518", palette::buffer.line, ""});
}

void draw_cut_off(Canvas& canvas, Spot top, double bottom) {
    canvas.line({{top.x - 8.5, top.y}, {top.x - 8.5, bottom}},
                {palette::fault.line, 1.2, "dashed"});
}

}  // namespace ghostsim::traces::sequence
