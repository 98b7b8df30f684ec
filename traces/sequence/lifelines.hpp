#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <ghostsim/traces/sequence/diagram.hpp>
#include <ghostsim/traces/sequence/focus.hpp>

namespace ghostsim::traces::sequence {

inline constexpr std::size_t lifelines_max = 16;

/// The entity whose roles shade the lifelines: the violation's, or else the one with most rows.
EntityId subject_of(const Focus& focus, std::span<const Row> rows);

/// The nodes of the rows, and those that hold the subject, from left to right.
std::vector<Lifeline> lifelines_of(const Focus& focus, std::span<const Row> rows, EntityId subject);

}  // namespace ghostsim::traces::sequence
