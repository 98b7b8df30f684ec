#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

namespace ghostsim::traces::states {

enum class Machine : std::uint8_t { entity, handoff, ghost, base, cell, region, epoch, kbengine };

/// The moves of a protocol other than BigWorld.
constexpr bool is_rival(Machine machine) {
    return machine >= Machine::region;
}

struct MachineInfo {
    Machine machine;
    /// As `--machine` takes it.
    std::string_view name;
    std::string_view heading;
};

inline constexpr auto all_machines = std::to_array<MachineInfo>({
    {Machine::entity, "entity", "Entity: how many reals it has"},
    {Machine::handoff, "handoff", "Handoff: one offload or teleport"},
    {Machine::ghost, "ghost", "Ghost: one entity on one CellApp"},
    {Machine::base, "base", "Base: an entity's half on a BaseApp"},
    {Machine::cell, "cell", "Cell: one CellApp's part of a space"},
    {Machine::region, "region", "Region handoff: one player's crossings"},
    {Machine::epoch, "epoch", "Epoch migration: one attempt"},
    {Machine::kbengine, "kbengine", "KBEngine teleport: one attempt"},
});

/// In any case of letters. Throws InputError.
Machine machine_named(std::string_view name);

/// The states of all machines. state.cpp says what each means.
enum class State : std::uint8_t {
    entity_absent,
    entity_real,
    entity_in_flight,
    entity_lost,
    entity_destroyed,
    entity_real_twice,

    real_on_source,
    ghost_prepared_on_dest,
    offload_queued,
    leaving_source,
    streaming_to_dest,
    ghost_on_source,
    real_on_dest,
    await_ghost_set_real,
    ghost_following_new_real,
    source_ghost_gone,
    teleport_leaving,
    teleport_streaming,
    teleport_in_flight,
    teleport_same_app,
    teleport_arrived,
    teleport_await_del_ghost,
    teleport_done,
    teleport_bouncing,
    teleport_back_on_source,
    teleport_failed,
    real_destroyed,
    real_lost,

    no_ghost,
    ghost_of_former_real,
    ghost_created,
    ghost_following,
    ghost_messages_stored,
    ghost_in_handover,
    ghost_became_real,
    ghost_deleted,

    base_without_cell,
    base_awaiting_cell,
    base_with_cell,
    base_restoring_cell,
    base_in_flight,
    base_lost,
    base_destroyed,

    no_cell,
    cell_active,
    cell_retiring,
    cell_awaiting_acks,
    cell_acknowledged,
    cell_deleted,
    cell_lost,

    region_idle,
    region_preparing,
    region_transferring,
    region_waiting_ack,
    region_active,
    region_rollback,

    epoch_running,
    epoch_prepare,
    epoch_serialize,
    epoch_restore,
    epoch_route_update,
    epoch_cleanup,
    epoch_resumed,

    kbengine_real,
    kbengine_requested,
    kbengine_arrived,
    kbengine_done,
    kbengine_refused,
};

struct StateInfo {
    State state;
    Machine machine;
    std::string_view name;
    std::string_view meaning;
};

std::span<const StateInfo> all_states();
const StateInfo& info_of(State state);

}  // namespace ghostsim::traces::states
