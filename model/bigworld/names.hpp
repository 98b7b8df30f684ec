#pragma once

#include <array>
#include <cstdint>
#include <string_view>

// The engine's own names for its messages, timers and callbacks.

namespace ghostsim::bigworld {

/// In the order of the alternatives of Body.
inline constexpr auto message_names = std::to_array<std::string_view>({
    "createGhost",
    "ghostSetReal",
    "ghostSetNextReal",
    "delGhost",
    "onload",
    "ghostPositionUpdate",
    "ghostHistoryEvent",
    "ghostedDataUpdate",
    "ghostControllerCreate",
    "ghostControllerUpdate",
    "ghostControllerDelete",
    "ghostVolatileInfo",
    "onloadTeleportedEntity",
    "runScriptMethod",
    "teleport",
    "destroyEntity",
    "createEntityNearEntity",
    "forwardedBaseEntityPacket",
    "createEntity",
    "createEntityReply",
    "currentCell",
    "backupCellEntity",
    "cellEntityLost",
    "callBaseMethod",
    "addCell",
    "addCellReply",
    "updateGeometry",
    "updateBounds",
    "retireCell",
    "removeCell",
    "notifyOfCellRemoval",
    "ackCellRemoval",
    "shutDownSpace",
    "onRemoteTickComplete",
});

enum class Timer : std::uint8_t {
    tick,
    flush,
    delayed_send,
    resend,
    condemned_sweep,
    route_rotation,
    load_balance,
    space_gone
};
inline constexpr auto timer_names = std::to_array<std::string_view>({
    "tick",
    "flush",
    "delayedSend",
    "resend",
    "condemnedSweep",
    "routeRotation",
    "loadBalance",
    "spaceGone",
});

namespace callback {
inline constexpr std::string_view init = "__init__";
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
inline constexpr std::string_view on_timer = "onTimer";
inline constexpr std::string_view on_space_gone = "onSpaceGone";
inline constexpr std::string_view on_window_overflow = "onWindowOverflow";
inline constexpr std::string_view on_get_cell = "onGetCell";
inline constexpr std::string_view on_lose_cell = "onLoseCell";
inline constexpr std::string_view on_create_cell_failure = "onCreateCellFailure";

inline constexpr std::array all{
    init,
    on_destroy,
    on_leaving_cell,
    on_left_cell,
    on_entering_cell,
    on_entered_cell,
    on_ghost_created,
    on_ghost_destroyed,
    on_teleport,
    on_teleport_success,
    on_teleport_failure,
    on_timer,
    on_space_gone,
    on_window_overflow,
    on_get_cell,
    on_lose_cell,
    on_create_cell_failure,
};
}  // namespace callback

}  // namespace ghostsim::bigworld
