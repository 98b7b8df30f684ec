#pragma once

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::bigworld {

/// BigWorld's Base, Cell, ghost, offload and teleport protocol, as docs/protocol/ describes it.
const Protocol& protocol();

}  // namespace ghostsim::bigworld
