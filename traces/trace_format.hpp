#pragma once

#include <cstdint>
#include <string_view>

// The words on which the reader and the writer of traces agree.

namespace ghostsim::traces::format {

inline constexpr std::string_view name = "ghostsim-trace";
inline constexpr std::int64_t version = 1;
inline constexpr std::string_view global_clock = "global";
inline constexpr std::string_view per_node_clock = "per-node";
inline constexpr std::string_view stock_profile = "stock";
inline constexpr std::string_view manual_placement = "manual";
inline constexpr std::string_view violation_event = "violation";
/// The `node` of a line that is about the whole run.
inline constexpr std::string_view every_node = "*";

}  // namespace ghostsim::traces::format
