#pragma once

#include <ghostsim/traces/map/symbols.hpp>

namespace ghostsim::traces::map {

/// Draws one space with its labels, from the sheet's origin down.
void draw_plot(SpaceId space, const Subject& subject, const Ground& ground, Sheet& sheet,
               Symbols& symbols);

}  // namespace ghostsim::traces::map
