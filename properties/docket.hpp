#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <ghostsim/model/violation.hpp>

namespace ghostsim::properties {

/// What the checkers have found in one run.
struct Docket {
    const Names* names = nullptr;
    std::span<const Waiver> waivers;
    /// The limit is per property, so that a flood of one kind hides no other.
    std::size_t per_property_max = 4;
    std::vector<Violation> violations;
    /// Of what is waived.
    std::vector<Violation> lapses;
};

}  // namespace ghostsim::properties
