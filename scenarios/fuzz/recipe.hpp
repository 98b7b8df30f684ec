#pragma once

#include <cstdint>
#include <vector>

namespace ghostsim::scenarios {

/// How one run chooses its steps.
enum class Manner : std::uint8_t {
    /// Every kind of action and fault, equally often.
    uniform,
    /// Some kinds, with weights of the run's own.
    swarm,
    /// The same, with priorities that decide which link delivers next.
    prioritised,
};

/// Where a run leaves the path of an earlier one.
struct Fork {
    /// How many steps the two share.
    std::uint32_t step = 0;
    std::uint64_t seed = 0;
    /// Whether the kinds of action and fault are chosen anew.
    bool changes_mix = false;
};

/// All that a generated run depends on, besides the generator's settings.
struct Recipe {
    Manner manner = Manner::swarm;
    std::uint64_t seed = 0;
    /// Ascending by step.
    std::vector<Fork> forks;
};

}  // namespace ghostsim::scenarios
