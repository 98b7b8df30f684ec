#include <algorithm>
#include <array>

#include <ghostsim/sim/node_id.hpp>
#include <ghostsim/traces/states/state.hpp>

namespace ghostsim::traces::states {
namespace {

using enum State;
using enum Family;

constexpr auto states = std::to_array<StateInfo>({
    {real_on_source, real, "RealOnSource", "every move starts here"},
    {real_destroyed, real, "RealDestroyed", "the entity is gone"},
    {real_lost, real, "RealLost", "it went with a process"},
    {real_restored, real, "RealRestored", "built anew from the Base's backup"},

    {ghost_prepared_on_dest, offload, "GhostPreparedOnDest", "the destination is a haunt"},
    {offload_queued, offload, "OffloadQueued", "listed, and still real"},
    {leaving_source, offload, "LeavingSource", "the script has its last word"},
    {streaming_to_dest, offload, "StreamingToDest", "the real's state is written"},
    {ghost_on_source, offload, "GhostOnSource", "no real anywhere"},
    {real_on_dest, offload, "RealOnDest", "the ghost there is now the real"},
    {await_ghost_set_real, offload, "AwaitGhostSetReal", "the source has yet to hear"},
    {ghost_following_new_real, offload, "GhostFollowingNewReal", "the offload is complete"},
    {source_ghost_gone, offload, "SourceGhostGone", "before it heard from the new real"},

    {teleport_leaving, teleport, "TeleportLeaving", "every ghost is told to go"},
    {teleport_streaming, teleport, "TeleportStreaming", "snapshot and state are written"},
    {teleport_in_flight, teleport, "TeleportInFlight", "no real anywhere"},
    {teleport_same_app, teleport, "TeleportSameApp", "the old record makes way"},
    {teleport_arrived, teleport, "TeleportArrived", "real on the destination"},
    {teleport_await_del_ghost, teleport, "TeleportAwaitDelGhost", "the source still has a ghost"},
    {teleport_done, teleport, "TeleportDone", "nothing is left behind"},
    {teleport_bouncing, teleport, "TeleportBouncing", "the nearby entity was not there"},
    {teleport_back_on_source, teleport, "TeleportBackOnSource", "real again where it was"},
    {teleport_failed, teleport, "TeleportFailed", "the script has been told"},

    {no_ghost, ghost, "NoGhost", "the node has none"},
    {ghost_of_former_real, ghost, "GhostOfFormerReal", "left by a complete offload"},
    {ghost_created, ghost, "GhostCreated", "built from a snapshot"},
    {ghost_following, ghost, "GhostFollowing", "applies its real's updates"},
    {ghost_in_handover, ghost, "GhostInHandover", "listens only to the next real"},
    {ghost_messages_stored, ghost, "GhostMessagesStored", "a sender must wait its turn"},
    {ghost_became_real, ghost, "GhostBecameReal", "the real has moved here"},
    {ghost_deleted, ghost, "GhostDeleted", "its lifespan is over"},
});
static_assert(std::ranges::is_sorted(states, {}, &StateInfo::state));
static_assert(states.size() == sim::index_of(ghost_deleted) + 1);

}  // namespace

const StateInfo& info_of(State state) {
    return states.at(sim::index_of(state));
}

}  // namespace ghostsim::traces::states
