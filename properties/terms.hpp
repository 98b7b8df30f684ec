#pragma once

#include <ghostsim/model/world_spec.hpp>

namespace ghostsim::properties {

/// What the checkers must know of a run besides its facts.
struct Terms {
    Placement placement = Placement::automatic;
    /// Allows the two ways in which the original design lets a client's view stay wrong (AOI-26).
    bool allows_stuck_views = false;
};

}  // namespace ghostsim::properties
