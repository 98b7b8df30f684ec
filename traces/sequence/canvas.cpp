#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <ghostsim/traces/sequence/canvas.hpp>

namespace ghostsim::traces::sequence {
namespace {

constexpr double points_per_inch = 72;
constexpr double arrowhead_length = 7;

std::string position(Spot spot) {
    return fmt::format("{:.1f},{:.1f}", spot.x, -spot.y);
}

std::string placement(const Box& box) {
    return fmt::format(R"(pos="{}", width={:.3f}, height={:.3f})", position(box.centre),
                       box.width / points_per_inch, box.height / points_per_inch);
}

}  // namespace

Box Box::between(Spot top_left, Spot bottom_right) {
    return {{(top_left.x + bottom_right.x) / 2, (top_left.y + bottom_right.y) / 2},
            bottom_right.x - top_left.x,
            bottom_right.y - top_left.y};
}

void Canvas::text(const Box& box, const Label& label, std::string_view colour, bool is_bold) {
    statements_ += fmt::format(
        R"(    text{} [label={}, {}, shape=none, style=solid, fontsize={}, fontcolor="{}"{}];)"
        "\n",
        node_count_++, label.quoted(), placement(box), label.font_size, colour,
        is_bold ? R"(, fontname="Helvetica-Bold")" : "");
}

void Canvas::shape(const Box& box, const palette::Colours& colours, std::string_view shape) {
    statements_ += fmt::format(R"(    shape{} [{}, shape={}, fillcolor="{}", color="{}"];)"
                               "\n",
                               node_count_++, placement(box), shape, colours.fill, colours.line);
}

void Canvas::line(std::vector<Spot> spots, const Pen& pen) {
    // Graphviz refuses a string of more than 16 kB.
    constexpr std::ptrdiff_t spots_max = 100;
    if (std::ssize(spots) > spots_max) {
        const auto middle = spots.begin() + (std::ssize(spots) / 2);
        line({spots.begin(), middle + 1}, {pen.colour, pen.width, pen.style});
        line({middle, spots.end()}, pen);
        return;
    }
    std::string spline;
    if (pen.arrowhead != "none") {
        // Graphviz wants the line to stop where the arrowhead begins.
        Spot& end = spots.back();
        const Spot before = spots.at(spots.size() - 2);
        const double length = std::hypot(end.x - before.x, end.y - before.y);
        const double share = arrowhead_length / std::max(length, arrowhead_length);
        spline = fmt::format("e,{} ", position(end));
        end = {std::lerp(end.x, before.x, share), std::lerp(end.y, before.y, share)};
    }
    spline += position(spots.front());
    for (std::size_t index = 1; index < spots.size(); ++index) {
        // A Bézier curve with its control points on its ends is straight.
        spline += fmt::format(" {0} {1} {1}", position(spots[index - 1]), position(spots[index]));
    }
    statements_ +=
        fmt::format(R"(    o -> o [pos="{}", color="{}", penwidth={}, style={}, arrowhead={}];)"
                    "\n",
                    spline, pen.colour, pen.width, pen.style, pen.arrowhead);
}

std::string Canvas::dot() const {
    // The layout nop2 is `neato -n2`: it takes nodes and edges where they are put.
    return fmt::format(
        "digraph sequence {{\n"
        "    graph [layout=nop2, outputorder=nodesfirst, pad=0.2];\n"
        "    node [label=\"\", style=filled, fixedsize=shape, margin=0, fontname=Helvetica];\n"
        "    edge [arrowsize=0.7];\n"
        "    o [pos=\"0,0\", width=0.01, height=0.01, style=invis];\n"
        "{}}}\n",
        statements_);
}

}  // namespace ghostsim::traces::sequence
