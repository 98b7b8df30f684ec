#pragma once

#include <optional>
#include <span>

#include <ghostsim/scenarios/explore/state.hpp>

namespace ghostsim::scenarios::exploring {

/// A short scenario that takes these choices and fails. None if the choices fail only with
/// addresses in an order that the world does not have.
std::optional<Scenario> counterexample_of(const Rules& rules, std::span<const sim::Choice> path);

}  // namespace ghostsim::scenarios::exploring
