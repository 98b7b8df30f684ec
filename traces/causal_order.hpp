#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces {

/// The facts in an order in which they can have happened. Under a global clock that is by time.
/// Otherwise each node keeps its own order, a receive follows its send, and time settles the rest.
std::vector<const Fact*> causal_order(const Trace& trace);

/// How many facts of that order come before the violation.
std::size_t position_of(const Violation& violation, std::span<const Fact* const> order,
                        bool has_global_clock);

inline constexpr std::size_t no_position = SIZE_MAX;

/// By position in the order: where the message was sent that the fact receives, drops or resends.
std::vector<std::size_t> sends_of(std::span<const Fact* const> order);

}  // namespace ghostsim::traces
