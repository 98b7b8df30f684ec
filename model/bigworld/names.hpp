#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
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
    "ghostPassenger",
    "checkGhostWitnessed",
    "ghostBaseAddress",
    "ghostVolatileInfo",
    "onloadTeleportedEntity",
    "runScriptMethod",
    "callBaseMethod",
    "callClientMethod",
    "runExposedMethod",
    "enableWitness",
    "requestEntityUpdate",
    "avatarUpdate",
    "ackPhysicsCorrection",
    "witnessed",
    "writeToDBRequest",
    "teleport",
    "destroyEntity",
    "createEntityNearEntity",
    "onBaseOffloaded",
    "forwardedBaseEntityPacket",
    "createEntity",
    "createEntityReply",
    "currentCell",
    "backupCellEntity",
    "cellEntityLost",
    "callCellMethod",
    "enableWitnessReply",
    "sendToClient",
    "writeToDB",
    "writeEntity",
    "writeEntityReply",
    "loadEntity",
    "loadEntityReply",
    "baseAppLogin",
    "authenticate",
    "enableEntities",
    "disconnectClient",
    "createBasePlayer",
    "resetEntities",
    "loggedOff",
    "createCellPlayer",
    "enterAoI",
    "createClientEntity",
    "updateEntity",
    "setVehicle",
    "forcedPosition",
    "leaveAoI",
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
    "informOfLoad",
    "renewLease",
    "killProcess",
    "processDied",
    "portUnreachable",
    "handleCellAppDeath",
    "ackCellAppDeath",
    "deathMarker",
    "emergencySetCurrentCell",
    "emergencyReply",
    "findRestoreTarget",
    "restoreTarget",
    "restoreClient",
    "restoreClientAck",
    "handleBirth",
    "ackBirth",
    "admit",
    "shutDown",
    "controlledShutDown",
    "ackShutDown",
    "handleCellAppMgrBirth",
    "recoverCellApp",
    "teleportOther",
    "setBackupBaseApps",
    "useNewBackupHash",
    "backupBaseEntity",
    "stopBaseEntityBackup",
    "confirm",
    "confirmReply",
    "startOffloading",
    "ackOffloadBackup",
    "forwardedBaseMessage",
    "switchBaseApp",
    "handleBaseAppDeath",
    "rollCall",
    "endRollCall",
});

enum class Timer : std::uint8_t {
    tick,
    flush,
    delayed_send,
    resend,
    condemned_sweep,
    route_rotation,
    load_balance,
    space_gone,
    history_trim,
    archive,
    write_done,
    lease,
    daemon_poll,
    death_ack,
    death_barrier,
    meta_load_balance,
    stop_ticking,
    recovery,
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
    "historyTrim",
    "archive",
    "writeDone",
    "lease",
    "daemonPoll",
    "deathAck",
    "deathBarrier",
    "metaLoadBalance",
    "stopTicking",
    "recovery",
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
inline constexpr std::string_view on_get_witness = "onGetWitness";
inline constexpr std::string_view on_lose_witness = "onLoseWitness";
inline constexpr std::string_view on_entered_aoi = "onEnteredAoI";
inline constexpr std::string_view on_left_aoi = "onLeftAoI";
inline constexpr std::string_view on_left_aoi_id = "onLeftAoIID";
inline constexpr std::string_view on_witnessed = "onWitnessed";
inline constexpr std::string_view on_unwitnessed = "onWitnessed(False)";
inline constexpr std::string_view on_noise = "onNoise";
inline constexpr std::string_view on_write_to_db = "onWriteToDB";
inline constexpr std::string_view on_restore = "onRestore";
// Those of a Base. Where the cell has one of the same name, "base." tells them apart.
inline constexpr std::string_view on_get_cell = "onGetCell";
inline constexpr std::string_view on_lose_cell = "onLoseCell";
inline constexpr std::string_view on_create_cell_failure = "onCreateCellFailure";
inline constexpr std::string_view on_entities_enabled = "onEntitiesEnabled";
inline constexpr std::string_view on_client_get_cell = "onClientGetCell";
inline constexpr std::string_view on_client_death = "onClientDeath";
inline constexpr std::string_view on_pre_archive = "onPreArchive";
inline constexpr std::string_view on_saved = "onSaved";
inline constexpr std::string_view on_save_failed = "onSaveFailed";
inline constexpr std::string_view base_init = "base.__init__";
inline constexpr std::string_view base_on_destroy = "base.onDestroy";
inline constexpr std::string_view base_on_write_to_db = "base.onWriteToDB";
inline constexpr std::string_view base_on_window_overflow = "base.onWindowOverflow";
inline constexpr std::string_view base_on_restore = "base.onRestore";
inline constexpr std::string_view on_onload = "onOnload";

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
    on_get_witness,
    on_lose_witness,
    on_entered_aoi,
    on_left_aoi,
    on_left_aoi_id,
    on_witnessed,
    on_unwitnessed,
    on_noise,
    on_write_to_db,
    on_restore,
    on_get_cell,
    on_lose_cell,
    on_create_cell_failure,
    on_entities_enabled,
    on_client_get_cell,
    on_client_death,
    on_pre_archive,
    on_saved,
    on_save_failed,
    base_init,
    base_on_destroy,
    base_on_write_to_db,
    base_on_window_overflow,
    base_on_restore,
    on_onload,
};

/// The end of `all`.
inline constexpr std::span<const std::string_view> of_base(std::ranges::find(all, on_get_cell),
                                                           all.end());

inline constexpr std::string_view on_cell_app_death = "onCellAppDeath";
inline constexpr std::string_view on_base_app_death = "onBaseAppDeath";
inline constexpr std::string_view on_cell_app_shutting_down = "onCellAppShuttingDown";
inline constexpr std::string_view on_base_app_shutting_down = "onBaseAppShuttingDown";
inline constexpr std::array of_process{on_cell_app_death, on_base_app_death,
                                       on_cell_app_shutting_down, on_base_app_shutting_down};
}  // namespace callback

}  // namespace ghostsim::bigworld
