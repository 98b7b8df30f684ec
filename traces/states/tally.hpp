#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <ghostsim/traces/states/step.hpp>

namespace ghostsim::traces {
struct Selection;
}

namespace ghostsim::traces::states {

struct Edge {
    /// How often each cause took it.
    std::map<std::string, std::uint64_t> counts;
    /// Whether it led straight to a violation.
    bool is_violating = false;

    friend bool operator==(const Edge&, const Edge&) = default;
};

struct PlacedViolation {
    std::string text;
    /// Where it stands in each machine that it concerns, the most telling first.
    std::vector<State> states;

    friend bool operator==(const PlacedViolation&, const PlacedViolation&) = default;
};

/// What one or more runs did in all machines.
struct Tally {
    std::set<State> reached;
    std::map<std::pair<State, State>, Edge> edges;
    std::vector<PlacedViolation> violations;

    void add(const Steps& steps);
    /// The order of the additions shows only in that of the violations.
    void add(const Tally& other);

    friend bool operator==(const Tally&, const Tally&) = default;
};

Tally tally_of(const Selection& selection);

}  // namespace ghostsim::traces::states
