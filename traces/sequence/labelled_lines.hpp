#pragma once

#include <string>
#include <vector>

#include <ghostsim/traces/sequence/canvas.hpp>

namespace ghostsim::traces::sequence {

struct LabelledLine {
    std::vector<Spot> spots;
    Pen pen;
    std::string name;
};

/// Draws the lines. Each gets its name where that touches no other line, no other name and no
/// obstacle: in a gap of the line, or else beside one of its ends. One without room gets none.
void draw_labelled(Canvas& canvas, const std::vector<LabelledLine>& lines,
                   std::vector<Box> obstacles);

}  // namespace ghostsim::traces::sequence
