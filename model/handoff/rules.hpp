#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <ghostsim/model/kit/timers.hpp>
#include <ghostsim/model/protocol.hpp>

// Each enum is in the order of the table after it. docs/protocol/handoff.md and streaming.md have
// the rules.

namespace ghostsim::handoff {

enum class Switch : std::uint8_t {
    leaves_before_enters,
    replay_input,
    band,
    read_only_copy,
    small_snapshot,
    early_preload,
    check_save_version,
    compact_serializer,
    filter_by_sid,
    pause_for_update,
    crossing_queue,
    atomic_switch,
    route_after_ready,
    delete_after_takeover,
    commit_assets_first,
    preload_timeout,
    filter_by_version,
    hysteresis,
    load_cap,
    merge_cap,
    coarse_first,
    empty_staging,
    remap,
    done_after_merge,
    pinning,
    one_decider,
    number_inputs,
    queue_writes,
    fence,
    freeze_at_far_edge,
    settle_before_update,
    logout_as_input,
    match_inventory,
    order_storage,
};
// clang-format off
inline constexpr auto switch_infos = std::to_array<SwitchInfo>({
    {"RH-F1", "enters-before-leaves", SwitchKind::guard, "At a crossing the client gets the leaves before the enters"},
    {"RH-F2", "no-input-replay", SwitchKind::guard, "Input that came during a handoff is replayed"},
    {"RH-F3", "no-band", SwitchKind::guard, "Regions overlap by the band"},
    {"RH-F4", "writable-copy", SwitchKind::guard, "The source's copy is read-only"},
    {"RH-F5", "large-snapshot", SwitchKind::guard, "A snapshot is small", "Ten times the size costs time and rollbacks, and no property"},
    {"RH-F6", "late-preload", SwitchKind::guard, "Preload goes out ahead of Begin", "Unfinished scenery breaks no promise"},
    {"RH-F7", "trust-old-save", SwitchKind::guard, "A save that is older than the last handoff does not decide where a player reconnects", "No property says where a hard rollback puts a player"},
    {"RH-W1", "slow-serializer", SwitchKind::guard, "The serializer is compact", "Twice the size in 2.5 times the time costs only time"},
    {"RH-W2", "any-done-counts", SwitchKind::guard, "A Done from an earlier attempt is dropped"},
    {"RH-W3", "no-update-pause", SwitchKind::guard, "Handoffs pause during a hot update", "The target rejects another configuration (RH-35)"},
    {"RH-W4", "no-crossing-queue", SwitchKind::guard, "A crossing has a queue of its own"},
    {"RH-W5", "no-atomic-switch", SwitchKind::guard, "A request reaches the source or the target, never both"},
    {"RH-X1", "route-before-ready", SwitchKind::guard, "The route changes only once the target is ready", "The gateway sets the route itself (RH-30)"},
    {"RH-X2", "delete-on-send", SwitchKind::guard, "The source deletes its copy only after the takeover"},
    {"RH-X3", "hand-off-open-assets", SwitchKind::guard, "Asset changes are committed before a handoff"},
    {"RH-X4a", "no-preload-timeout", SwitchKind::guard, "The source waits for Done for 3 s at most", "A reliable link brings Done in the end, or the client logs out"},
    {"RH-X4b", "no-version-filter", SwitchKind::guard, "Only an entity's highest version passes to a client"},
    {"STR-G1", "no-stream-hysteresis", SwitchKind::guard, "A section is released further out than it is requested"},
    {"STR-G2", "no-load-cap", SwitchKind::guard, "At most four sections load at once"},
    {"STR-G3", "no-merge-cap", SwitchKind::guard, "A frame merges at most one section"},
    {"STR-G4", "detail-first", SwitchKind::guard, "Every section 0 loads before any section 1"},
    {"STR-G5", "dirty-staging", SwitchKind::guard, "A staging world starts empty"},
    {"STR-G6", "no-remap", SwitchKind::guard, "A merge remaps references"},
    {"STR-G7", "done-when-staged", SwitchKind::guard, "Done waits for the merges"},
    {"STR-G8", "no-pinning", SwitchKind::guard, "A preload's sections are pinned"},
    {"RH-30", "two-deciders", SwitchKind::repair, "The gateway alone decides each attempt, and the target runs nothing before that"},
    {"RH-31", "unnumbered-input", SwitchKind::repair, "The gateway numbers inputs, and keeps them until they are applied"},
    {"RH-32", "drop-frozen-writes", SwitchKind::repair, "Others' writes to a frozen or departed copy are queued and forwarded"},
    {"RH-33", "no-epochs", SwitchKind::repair, "Versions have an epoch; storage and the gateway reject lower ones, and nobody hears a dead region"},
    {"RH-34", "freeze-at-near-edge", SwitchKind::repair, "Entering the band only starts the preload; the freeze comes at its far edge"},
    {"RH-35", "update-at-once", SwitchKind::repair, "A hot update waits for open attempts, and a target rejects another configuration or map"},
    {"RH-36a", "logout-outside-queue", SwitchKind::repair, "Login and logout are inputs"},
    {"RH-36b", "use-any-inventory", SwitchKind::repair, "Asset operations wait until the fetched inventory matches"},
    {"RH-37", "unordered-storage", SwitchKind::repair, "Storage finishes one player's requests in the order in which they came"},
});

enum class Option : std::uint8_t {
    band, preload_wait, preload_timeout_fails, transfer_timeout, state_timeout, keeps_on_timeout,
    awaits_switched, decision_timeout, retry_delay, queue_size, snapshot_size, serialize_time,
    uses_lock, lock_lease, has_central_aoi, aoi_square, updates_per_frame, region_timeout,
    save_period, write_time, capacity, load_window, should_split, reload_time, section_size,
    section_bytes, load_radius, unload_radius, read_latency, read_rate, decode_rate,
};
inline constexpr std::int64_t ms = 1000;
inline constexpr std::int64_t second = 1000 * ms;
inline constexpr std::int64_t day = 86'400 * second;
inline constexpr std::int64_t far = 100'000 * metre;
inline constexpr std::int64_t megabyte = 1'000'000;
inline constexpr auto option_infos = std::to_array<OptionInfo>({
    {"region/overlapBand", OptionKind::distance, 10 * metre, 0, far, "How far a region extends past its border"},
    {"region/preloadWait", OptionKind::duration, 3 * second, 0, day, "How long the source waits for Done"},
    {"region/preloadTimeoutFails", OptionKind::flag, 0, 0, 1, "Without Done in time the attempt fails, and does not go on"},
    {"region/transferTimeout", OptionKind::duration, 2 * second, ms, day, "How long the source waits for the takeover"},
    {"region/stateTimeout", OptionKind::duration, 2 * second, ms, day, "How long a snapshot may take to make, and a target waits for Release"},
    {"region/keepOnTimeout", OptionKind::flag, 1, 0, 1, "A target that gets no Release keeps the player; otherwise it drops it"},
    {"region/awaitSwitched", OptionKind::flag, 0, 0, 1, "The target also waits for the client's confirmation"},
    {"gateway/decisionTimeout", OptionKind::duration, 4 * second, ms, day, "Under RH-30, how long until the gateway aborts an attempt"},
    {"region/retryDelay", OptionKind::duration, second, ms, day, "The pause after a failed attempt"},
    {"gateway/queueSize", OptionKind::count, 256, 1, 1'000'000, "The inputs that the gateway's queue holds, and the source's ring"},
    {"region/snapshotSize", OptionKind::count, 4096, 0, 100 * megabyte, "A snapshot's bytes, besides its properties and timers"},
    {"region/serializeTime", OptionKind::duration, 10 * ms, 0, 60 * second, "What 8 KB of snapshot take to make; a region makes one at a time"},
    {"region/useLock", OptionKind::flag, 0, 0, 1, "The lock variant, which RH-30 replaces"},
    {"lock/lockLease", OptionKind::duration, 6 * second, ms, day, "How long a lock lasts"},
    {"region/centralAoI", OptionKind::flag, 0, 0, 1, "One service computes interest; otherwise regions subscribe to one another"},
    {"region/aoiSquare", OptionKind::distance, 100 * metre, metre, far, "The side of a square of the AOI grid"},
    {"gateway/updatesPerFrame", OptionKind::count, 1000, 1, 1'000'000, "The view messages that a client is sent in a frame"},
    {"gateway/regionTimeout", OptionKind::duration, 6 * second, 0, 60 * second, "Silence after which a region is declared dead; 0s is never"},
    {"region/savePeriod", OptionKind::duration, 30 * second, 0, day, "Time between full saves, and at least a tick; 0s is never"},
    {"db/storageTime", OptionKind::duration, 20 * ms, 0, 10 * second, "The longest that a read or a write takes"},
    {"region/capacity", OptionKind::count, 300, 1, 1'000'000, "The entities that fill a region"},
    {"regionmgr/loadWindow", OptionKind::duration, 600 * second, ms, day, "How long a load must last to raise the alert, or to split or merge"},
    {"regionmgr/shouldSplit", OptionKind::flag, 1, 0, 1, "The load alert splits a region onto a spare process"},
    {"region/reloadTime", OptionKind::duration, 60 * second, 0, 100 * second, "How long a region takes over a hot update"},
    {"client/sectionSize", OptionKind::distance, 200 * metre, metre, far, "The side of a sub-scene; more if a space would need over 32 in a row"},
    {"client/sectionBytes", OptionKind::count, 2 * megabyte, 1, 1000 * megabyte, "A section 1's entity file; a section 0's is a sixteenth"},
    {"client/loadRadius", OptionKind::distance, 600 * metre, 1, far, "A section 1 is requested within this"},
    {"client/unloadRadius", OptionKind::distance, 800 * metre, 1, far, "And released beyond this"},
    {"client/readLatency", OptionKind::duration, 10 * ms, 0, 10 * second, "Before a read's first byte"},
    {"client/readRate", OptionKind::count, 50 * megabyte, 1000, 100'000 * megabyte, "Bytes a second from storage, shared between the loads"},
    {"client/decodeRate", OptionKind::count, 100 * megabyte, 1000, 100'000 * megabyte, "Bytes a second that a load decodes"},
});
// clang-format on

enum class Timer : std::uint8_t {
    preload = kit::common_timers.size(),
    state,
    serialize,
    idle,
    retry,
    decision,
    lease,
    heartbeat,
    save,
    storage,
    refetch,
    reload,
    frame,
};
inline constexpr auto timer_infos = kit::after_common_timers(std::to_array<kit::TimerInfo>({
    {"preloadTimeout", kit::TimerUse::patience},
    {"stateTimeout", kit::TimerUse::patience},
    {"serialize", kit::TimerUse::work},
    {"idle", kit::TimerUse::work},
    {"retry", kit::TimerUse::patience},
    {"decisionTimeout", kit::TimerUse::patience},
    {"lockLease", kit::TimerUse::timeout},
    {"heartbeat"},
    {"save"},
    {"storage", kit::TimerUse::work},
    {"refetch", kit::TimerUse::patience},
    {"reload", kit::TimerUse::work},
    {"frame", kit::TimerUse::work},
}));

enum class Probe : std::uint8_t {
    soft_rollback,
    hard_rollback,
    preload_timed_out,
    preload_cancelled,
    stale_done,
    claim_before_hold,
    claim_lost,
    gateway_aborted,
    region_full,
    other_version,
    input_replayed,
    queue_full,
    write_queued,
    write_forwarded,
    storage_fenced,
    waited_for_assets,
    old_version_dropped,
    update_backlog,
    outcast_killed,
    load_discarded,
};
inline constexpr auto probe_names = std::to_array<std::string_view>(
    {"soft-rollback",       "hard-rollback",     "preload-timed-out", "preload-cancelled",
     "stale-done",          "claim-before-hold", "claim-lost",        "gateway-aborted",
     "region-full",         "other-version",     "input-replayed",    "queue-full",
     "write-queued",        "write-forwarded",   "storage-fenced",    "waited-for-assets",
     "old-version-dropped", "update-backlog",    "outcast-killed",    "load-discarded"});

inline constexpr std::string_view aoi_name = "aoi";
inline constexpr std::string_view store_name = "db";
inline constexpr std::string_view lock_name = "lock";
inline constexpr std::string_view manager_name = "regionmgr";

/// A region beats, and the gateway looks for silence, this often.
constexpr Duration heartbeat_period(Duration region_timeout) {
    return std::max(kit::tick_period, region_timeout / 6);
}

/// STR-9
inline constexpr std::int64_t frames_per_second = 30;
inline constexpr Duration frame_period{second / frames_per_second};

}  // namespace ghostsim::handoff
