#pragma once

#include <array>
#include <string_view>

#include <ghostsim/model/fact.hpp>

// The names in a log that mean something to the checkers. They are spelled here, and not taken
// from a protocol, because a checker shares nothing with what it judges.

namespace ghostsim::properties {

namespace message {
inline constexpr std::string_view create_ghost = "createGhost";
inline constexpr std::string_view onload = "onload";
inline constexpr std::string_view onload_teleported = "onloadTeleportedEntity";
inline constexpr std::string_view request_entity_update = "requestEntityUpdate";
inline constexpr auto call_carriers =
    std::to_array<std::string_view>({"runScriptMethod", "callBaseMethod", "callClientMethod"});
}  // namespace message

namespace callback {
inline constexpr std::string_view init = "__init__";
inline constexpr std::string_view on_restore = "onRestore";
inline constexpr std::string_view on_destroy = "onDestroy";
inline constexpr std::string_view on_leaving_cell = "onLeavingCell";
inline constexpr std::string_view on_left_cell = "onLeftCell";
inline constexpr std::string_view on_entering_cell = "onEnteringCell";
inline constexpr std::string_view on_entered_cell = "onEnteredCell";
inline constexpr std::string_view on_ghost_created = "onGhostCreated";
inline constexpr std::string_view on_ghost_destroyed = "onGhostDestroyed";
inline constexpr std::string_view on_teleport = "onTeleport";
inline constexpr std::string_view on_teleport_success = "onTeleportSuccess";
inline constexpr std::string_view on_teleport_failure = "onTeleportFailure";
inline constexpr std::string_view on_get_cell = "onGetCell";
inline constexpr std::string_view on_lose_cell = "onLoseCell";
inline constexpr std::string_view on_create_cell_failure = "onCreateCellFailure";
}  // namespace callback

/// Whether a `real.gain` or `real.lose` is one end of a move.
inline bool is_move(const Fact& fact) {
    return fact.name == cause::offload || fact.name == cause::teleport ||
           fact.name == cause::bounce;
}

}  // namespace ghostsim::properties
