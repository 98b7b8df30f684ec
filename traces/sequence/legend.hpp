#pragma once

#include <ghostsim/traces/sequence/canvas.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

namespace ghostsim::traces::sequence {

/// Explains the symbols that the diagram uses, in lines of that width. Returns their height.
double draw_legend(Canvas& canvas, const Diagram& diagram, Spot top_left, double width);

}  // namespace ghostsim::traces::sequence
