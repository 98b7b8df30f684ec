#include <algorithm>
#include <cctype>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/sim/node_id.hpp>
#include <ghostsim/traces/states/state.hpp>

namespace ghostsim::traces::states {
namespace {

using enum State;
using enum Machine;

constexpr auto state_infos = std::to_array<StateInfo>({
    {entity_absent, entity, "EntityAbsent", "not created yet"},
    {entity_real, entity, "EntityReal", "one real"},
    {entity_in_flight, entity, "EntityInFlight", "no real; one is on its way"},
    {entity_lost, entity, "EntityLost", "no real; it went with a process"},
    {entity_destroyed, entity, "EntityDestroyed", "no real, and none is owed"},
    {entity_real_twice, entity, "EntityRealTwice", "more than one real at work"},

    {real_on_source, handoff, "RealOnSource", "every move starts here"},
    {ghost_prepared_on_dest, handoff, "GhostPreparedOnDest", "the destination is a haunt"},
    {offload_queued, handoff, "OffloadQueued", "listed, and still real"},
    {leaving_source, handoff, "LeavingSource", "the script has its last word"},
    {streaming_to_dest, handoff, "StreamingToDest", "the real's state is written"},
    {ghost_on_source, handoff, "GhostOnSource", "no real anywhere"},
    {real_on_dest, handoff, "RealOnDest", "the ghost there is now the real"},
    {await_ghost_set_real, handoff, "AwaitGhostSetReal", "the source has yet to hear"},
    {ghost_following_new_real, handoff, "GhostFollowingNewReal", "the offload is complete"},
    {source_ghost_gone, handoff, "SourceGhostGone", "before it heard from the new real"},
    {teleport_leaving, handoff, "TeleportLeaving", "every ghost is told to go"},
    {teleport_streaming, handoff, "TeleportStreaming", "snapshot and state are written"},
    {teleport_in_flight, handoff, "TeleportInFlight", "no real anywhere"},
    {teleport_same_app, handoff, "TeleportSameApp", "the old record makes way"},
    {teleport_arrived, handoff, "TeleportArrived", "real on the destination"},
    {teleport_await_del_ghost, handoff, "TeleportAwaitDelGhost", "the source still has a ghost"},
    {teleport_done, handoff, "TeleportDone", "nothing is left behind"},
    {teleport_bouncing, handoff, "TeleportBouncing", "the nearby entity was not there"},
    {teleport_back_on_source, handoff, "TeleportBackOnSource", "real again where it was"},
    {teleport_failed, handoff, "TeleportFailed", "the bounce is over"},
    {real_destroyed, handoff, "RealDestroyed", "before it could leave"},
    {real_lost, handoff, "RealLost", "it went with a process"},

    {no_ghost, ghost, "NoGhost", "the node has none"},
    {ghost_of_former_real, ghost, "GhostOfFormerReal", "left behind by a move"},
    {ghost_created, ghost, "GhostCreated", "built from a snapshot"},
    {ghost_following, ghost, "GhostFollowing", "applies its real's updates"},
    {ghost_messages_stored, ghost, "GhostMessagesStored", "a sender must wait its turn"},
    {ghost_in_handover, ghost, "GhostInHandover", "listens only to the next real"},
    {ghost_became_real, ghost, "GhostBecameReal", "the real has moved here"},
    {ghost_deleted, ghost, "GhostDeleted", "its lifespan is over"},

    {base_without_cell, base, "BaseWithoutCell", "has no cell mailbox"},
    {base_awaiting_cell, base, "BaseAwaitingCell", "has asked for a cell entity"},
    {base_with_cell, base, "BaseWithCell", "has a mailbox to its real"},
    {base_restoring_cell, base, "BaseRestoringCell", "has sent a backup to a CellApp"},
    {base_in_flight, base, "BaseInFlight", "between two BaseApps"},
    {base_lost, base, "BaseLost", "it went with a process"},
    {base_destroyed, base, "BaseDestroyed", "until a login loads another"},

    {no_cell, cell, "NoCell", "the node has none"},
    {cell_active, cell, "CellActive", "takes entities"},
    {cell_retiring, cell, "CellRetiring", "is being drained"},
    {cell_awaiting_acks, cell, "CellAwaitingAcks", "removed; peers may still send to it"},
    {cell_acknowledged, cell, "CellAcknowledged", "removed; waits only to be empty"},
    {cell_deleted, cell, "CellDeleted", "its life is over"},
    {cell_lost, cell, "CellLost", "it went with a process"},

    {region_idle, region, "RegionIdle", "normal play"},
    {region_preparing, region, "RegionPreparing", "frozen on the source"},
    {region_transferring, region, "RegionTransferring", "the snapshot is sent"},
    {region_waiting_ack, region, "RegionWaitingAck", "the target has the snapshot"},
    {region_active, region, "RegionActive", "playing again"},
    {region_rollback, region, "RegionRollback", "the source gives the attempt up"},

    {epoch_running, epoch, "EpochRunning", "every attempt starts here"},
    {epoch_prepare, epoch, "EpochPrepare", "frozen on the source"},
    {epoch_serialize, epoch, "EpochSerialize", "the snapshot is sent"},
    {epoch_restore, epoch, "EpochRestore", "real on the target"},
    {epoch_route_update, epoch, "EpochRouteUpdate", "its new address is announced"},
    {epoch_cleanup, epoch, "EpochCleanup", "the source's copy is deleted"},
    {epoch_resumed, epoch, "EpochResumed", "real again where it was"},

    {kbengine_real, kbengine, "KbeReal", "every teleport starts here"},
    {kbengine_requested, kbengine, "KbeRequested", "no real anywhere"},
    {kbengine_arrived, kbengine, "KbeArrived", "real on the target"},
    {kbengine_done, kbengine, "KbeDone", "the source's ghost is deleted"},
    {kbengine_refused, kbengine, "KbeRefused", "real again where it was"},
});
static_assert(std::ranges::is_sorted(state_infos, {}, &StateInfo::state));
static_assert(state_infos.size() == sim::index_of(kbengine_refused) + 1);

}  // namespace

Machine machine_named(std::string_view name) {
    const auto lower = [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); };
    std::vector<std::string_view> names;
    for (const MachineInfo& info : all_machines) {
        if (std::ranges::equal(name, info.name, {}, lower)) {
            return info.machine;
        }
        names.push_back(info.name);
    }
    throw InputError(
        fmt::format("there is no machine \"{}\"; there are {}", name, fmt::join(names, ", ")));
}

std::span<const StateInfo> all_states() {
    return state_infos;
}

const StateInfo& info_of(State state) {
    return state_infos.at(sim::index_of(state));
}

}  // namespace ghostsim::traces::states
