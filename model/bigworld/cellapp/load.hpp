#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

namespace ghostsim::bigworld {

/// The load model, and where cuts could take load away (MGR-6).
void measure_load(const Turn& turn, InformOfLoad& report);

}  // namespace ghostsim::bigworld
