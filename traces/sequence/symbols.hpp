#pragma once

#include <string_view>

#include <ghostsim/traces/sequence/canvas.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

// How marks and shades look. No two differ by colour alone.

namespace ghostsim::traces::sequence {

/// How far a lifeline's symbols reach to either side.
inline constexpr double lifeline_reach = 11;

inline constexpr Pen arrow_pen{.arrowhead = "normal"};
inline constexpr Pen overtaken_pen{"#a8480a", 2.2, "solid", "normal"};
inline constexpr Pen loose_pen{.style = "dashed", .arrowhead = "empty"};
inline constexpr Pen lost_pen{.colour = palette::fault.line, .style = "dashed"};

const palette::Colours& colours_of(Mark mark);

void draw_mark(Canvas& canvas, Mark mark, Spot spot);

// The parts of a stretch of lifeline, from `top` down to `bottom`.
void draw_role(Canvas& canvas, Role role, Health health, Spot top, double bottom);
void draw_storing(Canvas& canvas, Spot top, double bottom);
void draw_cut_off(Canvas& canvas, Spot top, double bottom);

}  // namespace ghostsim::traces::sequence
