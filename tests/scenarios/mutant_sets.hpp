#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/protocols.hpp>

namespace ghostsim::tests {

/// The ids from `first` to `last` in the order of `list mutants`, without the harmless ones.
inline std::vector<std::string> mutants_between(std::string_view first, std::string_view last) {
    const auto rules = scenarios::all_protocols().front()->switches;
    const auto end = std::ranges::find(rules, last, &SwitchInfo::id) + 1;
    std::vector<std::string> ids;
    for (auto rule = std::ranges::find(rules, first, &SwitchInfo::id); rule != end; ++rule) {
        if (rule->harmless_because.empty()) {
            ids.emplace_back(rule->id);
        }
    }
    return ids;
}

/// Those that matter while every process runs.
inline std::vector<std::string> guards_of_moves() {
    return mutants_between("MUT-1", "VEH-M1");
}

/// Those of balancing, deaths and retirement, which take far more runs to catch.
inline std::vector<std::string> guards_of_the_cluster() {
    return mutants_between("MGR-5", scenarios::all_protocols().front()->switches.back().id);
}

}  // namespace ghostsim::tests
