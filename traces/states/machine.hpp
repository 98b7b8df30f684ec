#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/states/state.hpp>

namespace ghostsim::traces::states {

struct Edge {
    /// How often each cause took it.
    std::map<std::string, std::size_t> counts;
    /// Whether it led straight to a violation.
    bool is_violating = false;
};

struct PlacedViolation {
    std::string text;
    /// Where its entity stood, if it has one.
    std::optional<State> state;
};

/// The states and edges that a trace walked, with no file format.
struct Machine {
    std::string title;
    std::string caption;
    std::set<State> states;
    std::map<std::pair<State, State>, Edge> edges;
    std::vector<PlacedViolation> violations;
};

Machine walked_machine(const Selection& selection);

std::string to_dot(const Machine& machine);

}  // namespace ghostsim::traces::states
