#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <ghostsim/traces/label.hpp>
#include <ghostsim/traces/map/page.hpp>

namespace ghostsim::traces::map {

struct Pen {
    std::string_view colour;
    double width = 1;
    /// In Graphviz's words.
    std::string_view style = "solid";
    bool has_arrowhead = false;
};

inline constexpr std::string_view no_colour = "transparent";

/// A Graphviz graph in which everything has a fixed place, and covers what was drawn before it.
class Sheet {
public:
    /// Where the spots of later calls count from.
    void move_origin(Spot origin) { origin_ = origin; }

    /// `shape` is in Graphviz's words.
    void shape(std::string_view shape, const Box& box, std::string_view fill, const Pen& pen);
    void line(std::span<const Spot> spots, const Pen& pen);
    void line(Spot from, Spot to, const Pen& pen);
    void text(const Box& box, const Label& label, std::string_view colour, bool is_bold = false,
              std::string_view fill = no_colour);

    [[nodiscard]] std::string dot() const;

private:
    [[nodiscard]] std::string position_of(Spot spot) const;
    [[nodiscard]] std::string geometry_of(const Box& box) const;

    Spot origin_;
    std::string statements_;
    std::size_t count_ = 0;
};

}  // namespace ghostsim::traces::map
