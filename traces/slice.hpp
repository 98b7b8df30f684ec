#pragma once

#include <span>
#include <vector>

#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces {

/// By index into `trace.facts`: whether the fact led to the trace's first violation. Without a
/// violation, all are true. docs/diagrams.md has the rules.
std::vector<bool> causal_slice(const Trace& trace);

/// The same for one of the trace's violations. `order` is the trace's causal order.
std::vector<bool> causal_slice(const Trace& trace, std::span<const Fact* const> order,
                               const Violation& violation);

}  // namespace ghostsim::traces
