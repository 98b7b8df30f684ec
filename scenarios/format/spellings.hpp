#pragma once

#include <array>
#include <string_view>

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::scenarios::format {

/// Without its section, where that may be left out.
constexpr std::string_view shortest_name(const OptionInfo& option) {
    return option.needs_section ? option.name : option.name.substr(option.name.find('/') + 1);
}

// How a file spells each enumeration, in the order of its values.
inline constexpr auto profile_names = std::to_array<std::string_view>({"repaired", "stock"});
inline constexpr auto level_names = std::to_array<std::string_view>({"packet", "link"});
inline constexpr auto placement_names = std::to_array<std::string_view>({"automatic", "manual"});
inline constexpr auto party_names =
    std::to_array<std::string_view>({"cell", "base", "client", "other_clients", "all_clients"});
inline constexpr auto axis_names = std::to_array<std::string_view>({"x", "z"});
inline constexpr auto side_names = std::to_array<std::string_view>({"low", "high"});
inline constexpr auto fault_names = std::to_array<std::string_view>({"drop", "duplicate", "delay"});
inline constexpr auto detection_names = std::to_array<std::string_view>({"daemon", "timeout"});
inline constexpr auto in_flight_names = std::to_array<std::string_view>({"lose", "keep"});
inline constexpr auto move_kind_names = std::to_array<std::string_view>(
    {"offload", "ghost", "unghost", "set", "teleport", "bounce", "destroy", "remove_cell", "call",
     "mailbox_call", "create", "crash"});

}  // namespace ghostsim::scenarios::format
