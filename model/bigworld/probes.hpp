#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <ghostsim/sim/node_id.hpp>

namespace ghostsim::bigworld {

/// Rare branches of the repaired profile. In the order of `probe_names`.
enum class Probe : std::uint8_t {
    stored_for_absent_entity,
    stored_at_real,
    stored_behind_open_subsequence,
    stored_onload,
    create_ghost_delayed,
    create_ghost_delayed_again,
    set_real_delayed,
    foreign_set_real_queued,
    playback_nested,
    new_lifespan_played,
    ghost_without_cell,
    counter_wrapped,
    offload_cancelled,
    listed_offload_skipped,
    teleport_cancelled,
    teleport_within_app,
    teleport_changed_space,
    teleport_bounced,
    real_gone_on_arrival,
    forwarded_by_ghost,
    forwarded_by_route,
    call_waited_for_onload,
    base_packet_forwarded,
    undispatched_calls_moved,
    unacked_packets_moved,
    buffered_packets_moved,
    packet_before_creation,
    packet_from_older_real,
    condemned_channel_resent,
    bundle_fragmented,
    window_overflowed,
    overdue_timer_fired,
    creation_deferred,
    creation_met_ghost,
    stale_creation_reply,
    ghost_deletions_capped,
    early_removal_ack,
    removed_cell_revived,
    real_arrived_in_removed_cell,
};

inline constexpr auto probe_names = std::to_array<std::string_view>({
    "stored-for-absent-entity",
    "stored-at-real",
    "stored-behind-open-subsequence",
    "stored-onload",
    "create-ghost-delayed",
    "create-ghost-delayed-again",
    "set-real-delayed",
    "foreign-set-real-queued",
    "playback-nested",
    "new-lifespan-played",
    "ghost-without-cell",
    "counter-wrapped",
    "offload-cancelled",
    "listed-offload-skipped",
    "teleport-cancelled",
    "teleport-within-app",
    "teleport-changed-space",
    "teleport-bounced",
    "real-gone-on-arrival",
    "forwarded-by-ghost",
    "forwarded-by-route",
    "call-waited-for-onload",
    "base-packet-forwarded",
    "undispatched-calls-moved",
    "unacked-packets-moved",
    "buffered-packets-moved",
    "packet-before-creation",
    "packet-from-older-real",
    "condemned-channel-resent",
    "bundle-fragmented",
    "window-overflowed",
    "overdue-timer-fired",
    "creation-deferred",
    "creation-met-ghost",
    "stale-creation-reply",
    "ghost-deletions-capped",
    "early-removal-ack",
    "removed-cell-revived",
    "real-arrived-in-removed-cell",
});
static_assert(probe_names.size() == sim::index_of(Probe::real_arrived_in_removed_cell) + 1);

inline constexpr auto repair_probe_names = std::to_array<std::string_view>({
    "stored-at-real",
    "stored-behind-open-subsequence",
    "foreign-set-real-queued",
    "ghost-without-cell",
    "listed-offload-skipped",
    "teleport-cancelled",
    "real-gone-on-arrival",
    "call-waited-for-onload",
    "undispatched-calls-moved",
    "stale-creation-reply",
});

}  // namespace ghostsim::bigworld
