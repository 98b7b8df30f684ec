#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/model/ids.hpp>

namespace ghostsim::traces::sequence {

/// Directed links in few words: "between A and B, C", or "from A to C".
std::string describe_links(const std::vector<std::pair<NodeId, NodeId>>& links, const Names& names);

/// Sorted, and cut after a few: "A, B, C, D and 5 more".
std::string short_list(std::vector<std::string_view> names);

}  // namespace ghostsim::traces::sequence
