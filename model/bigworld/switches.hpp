#pragma once

#include <array>
#include <cstdint>

#include <ghostsim/model/protocol.hpp>

namespace ghostsim::bigworld {

/// Each rule that can be turned off, named for what it does while it is on. In the order of
/// `switch_infos`.
enum class Switch : std::uint8_t {
    keep_unexpected_messages,
    hold_behind_stored,
    close_teleport_on_arrival,
    hold_foreign_set_real,
    carry_undispatched_calls,
    remove_timer_before_callback,
    recheck_after_teleport_leaving,
    recheck_after_teleport_success,
    recheck_after_bounce,
    refuse_teleport_in_destroy,
    recheck_listed_offload,
    route_back_after_bounce,
    hold_calls_for_stored_onload,
    route_by_departure,
    stream_creation_version,
    continue_counter_across_lives,
    fail_creation_over_ghost,
    match_creation_reply,
    inform_former_cells,
    deletion_waits_for_stored_onload,
    stored_ghost_outlives_cell,
    drop_outdated_condemned,
    nest_teleport_success,
    stop_playback_at_onload,

    test_accepted_sender,
    store_for_absent,
    announce_next_real,
    play_on_next_real,
    exempt_destination,
    ghost_destination_first,
    list_source_as_haunt,
    set_own_next_real,
    stop_playback_at_end,
    test_counter,
    wrap_counter,
    delay_second_create,
    play_new_lifespan,
    promote_delayed,
    store_create_behind_queue,
    unghost_before_teleport,
    unghost_teleport_source,
    destroy_own_traveller,
    skip_bouncer,
    drop_real_part,
    recheck_after_leaving,
    forward_from_ghost,
    remember_routes,
    deletion_waits_for_acks,
    avoid_delete_pending,
    count_early_acks,
    deletion_waits_for_ghosts,
    ghost_margin,
    deletion_waits_for_deferred,
    stream_controllers,
    defer_entered_cell,

    discard_duplicates,
    buffer_early_packets,
    stream_unacked,
    stream_buffered,
    stream_expected_number,
    test_version_on_switch,
    filter_by_creation_version,
    forward_base_packets,
    condemn_channel,
};

namespace switch_table {
constexpr SwitchKind repair = SwitchKind::repair;
constexpr SwitchKind guard = SwitchKind::guard;

// clang-format off
inline constexpr auto switch_infos = std::to_array<SwitchInfo>({
    {"FIX-1", "drop-unexpected-messages", repair, "Ghost messages are never dropped by DISP-1 to DISP-3"},
    {"FIX-2", "live-overtakes-stored", repair, "A ghost message waits at a real, or behind its sender's open subsequence"},
    {"FIX-3", "close-teleport-at-once", repair, "A teleport's closing steps wait for its onload"},
    {"FIX-4", "delay-set-real-ahead-of-stored", repair, "A ghostSetReal of another lifespan queues behind its sender's stored messages"},
    {"FIX-5", "lose-undispatched-calls", repair, "Calls behind one that teleports travel with the real"},
    {"FIX-6", "remove-timer-after-callback", repair, "A one-shot timer is removed before onTimer runs"},
    {"FIX-7", "no-recheck-after-teleport-leaving", repair, "A teleport ends if onLeavingCell took the real away"},
    {"FIX-8", "no-recheck-after-teleport-success", repair, "The closing steps end if onTeleportSuccess took the real away"},
    {"FIX-9", "no-recheck-after-bounce", repair, "A bounce ends if onEnteredCell took the real away"},
    {"FIX-10", "teleport-in-destroy", repair, "Teleporting in onDestroy is a script error"},
    {"FIX-11", "no-recheck-of-listed-offload", repair, "A listed offload is skipped if another's callback took the real away"},
    {"FIX-12", "no-route-after-bounce", repair, "A CellApp that bounces a teleport sends later calls back after it"},
    {"FIX-13", "calls-pass-stored-onload", repair, "Calls wait where the real's onload is stored"},
    {"FIX-14", "route-by-last-ghost", repair, "Calls are forwarded to where the real went from here, whatever ghosts say"},
    {"FIX-15", "forget-creation-version", repair, "The Base channel's creation version travels in onload"},
    {"FIX-16", "restart-counter-on-creation", repair, "A cell entity that is created again continues its offload counter"},
    {"FIX-17", "creation-succeeds-over-ghost", repair, "A creation that meets a ghost of an earlier life is answered as a failure"},
    {"FIX-18", "any-reply-ends-creation", repair, "A Base ignores the reply to an earlier creation"},
    {"FIX-19", "forget-former-cells", repair, "CellApps that lost their cell still get geometry and acknowledge removals"},
    {"FIX-20", "delete-cell-with-stored-onload", repair, "A cell is not deleted while an onload is stored"},
    {"FIX-21", "stored-ghost-needs-cell", repair, "A stored lifespan plays out even if its cell is gone"},
    {"FIX-22", "condemned-channel-takes-new-life", repair, "A condemned channel is dropped when a packet of a later life reaches it"},
    {"FIX-23", "teleport-success-cannot-nest", repair, "onTeleportSuccess may teleport locally, which calls it again"},
    {"FIX-24", "play-past-onload", repair, "Playback stops after an onload"},

    {"MUT-1", "accept-any-sender", guard, "A ghost takes messages from its accepted sender only"},
    {"MUT-2", "drop-for-absent-entity", guard, "Ghost messages for an absent entity are stored"},
    {"MUT-3", "no-set-next-real", guard, "An offload sends ghostSetNextReal to the haunts"},
    {"MUT-4", "no-playback-on-next-real", guard, "ghostSetNextReal starts playback"},
    {"MUT-5", "set-next-real-to-destination", guard, "The destination gets no ghostSetNextReal"},
    {"MUT-6", "offload-without-ghost", guard, "The destination gets a ghost before the onload"},
    {"MUT-7", "source-not-a-haunt", guard, "onload lists the source as a haunt"},
    {"MUT-8", "source-without-next-real", guard, "The source's ghost has the destination as its next real"},
    {"MUT-9", "play-past-end", guard, "Playback stops at the end of a subsequence"},
    {"MUT-10", "no-counter-test", guard, "A ghostSetReal with the wrong counter is delayed"},
    {"MUT-11", "no-counter-wrap", guard, "The counter test wraps from 65535 to 0"},
    {"MUT-12", "create-overwrites-ghost", guard, "A createGhost for an entity that exists is delayed"},
    {"MUT-13", "no-new-lifespan", guard, "Destroying a record plays the next stored lifespan"},
    {"MUT-13b", "no-promotion", guard, "Playback first puts delayed messages back"},
    {"MUT-14", "create-jumps-queue", guard, "A createGhost is stored behind its sender's queued messages"},
    {"MUT-15", "teleport-keeps-haunts", guard, "A teleport first deletes every ghost"},
    {"MUT-16", "teleport-keeps-source-ghost", guard, "A teleported real deletes the ghost that it left behind"},
    {"MUT-17", "same-app-teleport-keeps-record", guard, "A teleport within one CellApp destroys the old record first"},
    {"MUT-18", "notify-bouncer", guard, "A bounced real sends nothing to the bouncer"},
    {"MUT-19", "keep-real-part", guard, "The source gives up the real part"},
    {"MUT-20", "no-recheck-after-leaving", guard, "An offload ends if onLeavingCell took the real away"},
    {"MUT-21", "ghost-drops-calls", guard, "A ghost forwards messages for the real"},
    {"MUT-22", "no-route-cache", guard, "A CellApp forwards for a while after its ghost has gone"},
    {"MUT-23", "delete-cell-before-acks", guard, "A removed cell waits for its peers' acknowledgements"},
    {"MUT-24", "ignore-delete-pending", guard, "A delete-pending cell gets no ghosts and no reals"},
    {"MUT-25", "forget-early-acks", guard, "An acknowledgement that precedes removeCell counts"},
    {"MUT-26", "delete-cell-with-ghosts", guard, "A removed cell waits for its ghosts to go"},
    {"MUT-27", "no-ghost-margin", guard, "A ghost stays wanted 20 m beyond where it is created",
     "Ghosts are only created and deleted more often"},
    {"MUT-28", "delete-cell-with-deferred", guard, "A removed cell waits for deferred creations"},
    {"MUT-29", "leave-controllers-behind", guard, "Timers and other real controllers travel in onload"},
    {"MUT-30", "entered-cell-not-deferred", guard, "Callbacks wait until the new real is whole"},

    {"CHAN-M1", "run-duplicates", guard, "A channel discards a packet that it has seen"},
    {"CHAN-M2", "run-early-packets", guard, "A channel buffers a packet that comes early"},
    {"CHAN-M3", "leave-unacked-behind", guard, "Unacknowledged packets travel in onload"},
    {"CHAN-M4", "leave-buffered-behind", guard, "Buffered packets travel in onload"},
    {"CHAN-M5", "leave-expected-number-behind", guard, "The next expected number travels in onload"},
    {"CHAN-M7", "switch-to-any-version", guard, "A Base follows a packet's source only if its version is not older"},
    {"CHAN-M8", "no-creation-version-filter", guard, "A packet from before the channel's creation is dropped"},
    {"CHAN-M10", "ghost-drops-base-packets", guard, "A ghost forwards packets of the Base channel",
     "The Base resends the packet, so its calls only run later"},
    {"CHAN-M11", "delete-channel-at-once", guard, "A destroyed real's channel lingers to resend"},
});
// clang-format on
}  // namespace switch_table

using switch_table::switch_infos;
static_assert(switch_infos.size() == index_of(Switch::condemn_channel) + 1);

}  // namespace ghostsim::bigworld
