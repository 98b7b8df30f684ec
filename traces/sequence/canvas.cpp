#include <cmath>

#include <fmt/core.h>

#include <ghostsim/traces/sequence/canvas.hpp>

namespace ghostsim::traces::sequence {
namespace {

constexpr double points_per_inch = 72;
constexpr double arrowhead_length = 7;

std::string position(Spot spot) {
    return fmt::format("{:.1f},{:.1f}", spot.x, -spot.y);
}

std::string attributes_of(Stroke stroke) {
    switch (stroke) {
        case Stroke::lifeline:
            return R"(dir=none, color="#bbbbbb", penwidth=2)";
        case Stroke::loose_arrow:
            return fmt::format(R"(style=dashed, arrowhead=empty, color="{}")", palette::ink);
        case Stroke::arrow:
            break;
    }
    return fmt::format(R"(color="{}")", palette::ink);
}

}  // namespace

void Canvas::text(const Box& box, const Label& label, const palette::Colours& colours,
                  bool is_bold) {
    statements_ += fmt::format(
        R"(    text{} [label={}, pos="{}", width={:.2f}, height={:.2f}, fontsize={}, )"
        R"(fillcolor="{}", color="{}", fontcolor="{}"{}];)"
        "\n",
        text_count_++, label.quoted(), position(box.centre), box.width / points_per_inch,
        box.height / points_per_inch, label.font_size, colours.fill, colours.line, colours.text,
        is_bold ? R"(, fontname="Helvetica-Bold")" : "");
}

void Canvas::line(std::vector<Spot> spots, Stroke stroke) {
    std::string spline;
    if (stroke != Stroke::lifeline) {
        // Graphviz wants the line to stop where the arrowhead begins.
        Spot& end = spots.back();
        const Spot before = spots.at(spots.size() - 2);
        const double share = arrowhead_length / std::hypot(end.x - before.x, end.y - before.y);
        spline = fmt::format("e,{} ", position(end));
        end = {std::lerp(end.x, before.x, share), std::lerp(end.y, before.y, share)};
    }
    spline += position(spots.front());
    for (std::size_t index = 1; index < spots.size(); ++index) {
        // A Bézier curve with its control points on its ends is straight.
        spline += fmt::format(" {0} {1} {1}", position(spots[index - 1]), position(spots[index]));
    }
    statements_ +=
        fmt::format("    origin -> origin [pos=\"{}\", {}];\n", spline, attributes_of(stroke));
}

std::string Canvas::dot() const {
    // The layout nop2 is `neato -n2`: it takes nodes and edges where they are put.
    return fmt::format(
        "digraph sequence {{\n"
        "    graph [layout=nop2, outputorder=edgesfirst, pad=0.2];\n"
        "    node [shape=box, style=filled, fixedsize=shape, margin=0, fontname=Helvetica];\n"
        "    edge [arrowsize=0.7];\n"
        "    origin [label=\"\", pos=\"0,0\", width=0.01, height=0.01, style=invis];\n"
        "{}}}\n",
        statements_);
}

}  // namespace ghostsim::traces::sequence
