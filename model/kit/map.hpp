#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <vector>

#include <ghostsim/model/kit/settings.hpp>

namespace ghostsim::kit {

/// Who has which part of each space.
struct Map {
    std::uint32_t version = 0;
    /// By SpaceId.
    std::vector<PartitionTree> trees;

    [[nodiscard]] const PartitionTree& of(SpaceId space) const { return trees[index_of(space)]; }
};

struct MapUpdate {
    static constexpr std::string_view name = "mapUpdate";
    Shared<Map> map;
};

inline Shared<Map> first_map(const Settings& settings) {
    return std::make_shared<Map>(Map{.trees = settings.trees});
}

}  // namespace ghostsim::kit
