#pragma once

#include <vector>

#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces {

/// The facts in an order in which they can have happened. Under a global clock that is by time.
/// Otherwise each node keeps its own order, a receive follows its send, and time settles the rest.
std::vector<const Fact*> causal_order(const Trace& trace);

}  // namespace ghostsim::traces
