#include <array>

#include <fmt/format.h>

#include <ghostsim/traces/map/sheet.hpp>

namespace ghostsim::traces::map {

void Sheet::shape(std::string_view shape, const Box& box, std::string_view fill, const Pen& pen) {
    statements_ += fmt::format(
        "    shape{} [shape={}, {}, fillcolor=\"{}\", color=\"{}\", penwidth={}, "
        "style=\"filled,{}\"];\n",
        count_++, shape, geometry_of(box), fill, pen.colour, pen.width, pen.style);
}

// Graphviz draws each node and then its edges, so a line hangs on a node of its own.
void Sheet::line(std::span<const Spot> spots, const Pen& pen) {
    constexpr double head_length = 10;
    std::string spline = position_of(spots.front());
    for (std::size_t index = 1; index < spots.size(); ++index) {
        const Spot from = spots[index - 1];
        Spot to = spots[index];
        if (pen.has_arrowhead && index + 1 == spots.size()) {
            spline = fmt::format("e,{} {}", position_of(to), spline);
            to = to.towards(from, head_length / std::max(head_length, to.distance_to(from)));
        }
        spline += fmt::format(" {0} {1} {1}", position_of(from), position_of(to));
    }
    statements_ += fmt::format(
        "    line{0} [{1}, style=invis];\n"
        "    line{0} -> line{0} [pos=\"{2}\", color=\"{3}\", penwidth={4}, style={5}, dir={6}];\n",
        count_++, geometry_of(Box::around(spots.front(), 1, 1)), spline, pen.colour, pen.width,
        pen.style, pen.has_arrowhead ? "forward" : "none");
}

void Sheet::line(Spot from, Spot to, const Pen& pen) {
    line(std::array{from, to}, pen);
}

void Sheet::text(const Box& box, const Label& label, std::string_view colour, bool is_bold,
                 std::string_view fill) {
    statements_ += fmt::format(
        "    text{} [label={}, {}, fontsize={}, fontcolor=\"{}\", fillcolor=\"{}\"{}];\n", count_++,
        label.quoted(), geometry_of(box), label.font_size, colour, fill,
        is_bold ? R"(, fontname="Helvetica-Bold")" : "");
}

std::string Sheet::dot() const {
    return fmt::format(
        "digraph map {{\n"
        "    graph [layout=nop2, pad=0.2];\n"
        "    node [label=\"\", shape=box, style=filled, color=transparent, fixedsize=shape, "
        "margin=0,\n"
        "          fontname=Helvetica];\n"
        "{}}}\n",
        statements_);
}

std::string Sheet::position_of(Spot spot) const {
    return fmt::format("{:.1f},{:.1f}", origin_.x + spot.x, -origin_.y - spot.y);
}

std::string Sheet::geometry_of(const Box& box) const {
    constexpr double inch = 72;
    // Graphviz's least.
    constexpr double size_min = 0.02;
    return fmt::format(R"(pos="{}", width={:.3f}, height={:.3f})", position_of(box.centre()),
                       std::max(size_min, box.width() / inch),
                       std::max(size_min, box.height() / inch));
}

}  // namespace ghostsim::traces::map
