#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/search.hpp>

namespace ghostsim::scenarios {

inline std::string_view name_of(SearchStrategy strategy) {
    return strategy_names.at(index_of(strategy));
}

/// Each once, in the order given. "all" stands for every strategy.
inline std::vector<SearchStrategy> strategies_named(std::span<const std::string> names) {
    std::vector<SearchStrategy> strategies;
    for (const std::string& name : names) {
        for (std::size_t index = 0; index < strategy_names.size(); ++index) {
            const auto strategy = static_cast<SearchStrategy>(index);
            if ((name == "all" || name == name_of(strategy)) && !contains(strategies, strategy)) {
                strategies.push_back(strategy);
            }
        }
    }
    return strategies;
}

}  // namespace ghostsim::scenarios
