#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/traces/label.hpp>
#include <ghostsim/traces/palette.hpp>

namespace ghostsim::traces::sequence {

/// In points, with y growing downwards.
struct Spot {
    double x = 0;
    double y = 0;
};

struct Box {
    Spot centre;
    double width = 0;
    double height = 0;

    [[nodiscard]] static Box between(Spot top_left, Spot bottom_right);
    [[nodiscard]] double left() const { return centre.x - (width / 2); }
    [[nodiscard]] double right() const { return centre.x + (width / 2); }
    [[nodiscard]] double top() const { return centre.y - (height / 2); }
    [[nodiscard]] double bottom() const { return centre.y + (height / 2); }
};

struct Pen {
    std::string_view colour = palette::ink;
    double width = 1;
    /// In Graphviz's words.
    std::string_view style = "solid";
    std::string_view arrowhead = "none";
};

/// A Graphviz graph in which everything has a fixed place. Later shapes cover earlier ones, and
/// lines cover all.
class Canvas {
public:
    void text(const Box& box, const Label& label, std::string_view colour, bool is_bold = false);
    /// `shape` is one of Graphviz's.
    void shape(const Box& box, const palette::Colours& colours, std::string_view shape = "box");
    /// Straight from spot to spot.
    void line(std::vector<Spot> spots, const Pen& pen);

    [[nodiscard]] std::string dot() const;

private:
    std::string statements_;
    std::size_t node_count_ = 0;
};

}  // namespace ghostsim::traces::sequence
