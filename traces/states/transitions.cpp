#include <algorithm>

#include <ghostsim/traces/states/transitions.hpp>

namespace ghostsim::traces::states {
namespace {

using enum State;

constexpr auto transitions = std::to_array<Transition>({
    {entity_absent, entity_real, "created"},
    {entity_real, entity_in_flight, "offload or teleport"},
    {entity_real, entity_lost, "its process ends"},
    {entity_real, entity_destroyed, "destroyed"},
    {entity_in_flight, entity_real, "arrives"},
    {entity_in_flight, entity_lost, "never arrives"},
    {entity_lost, entity_real, "restored"},
    {entity_destroyed, entity_real, "created"},

    {real_on_source, ghost_prepared_on_dest, "ghost made"},
    {ghost_prepared_on_dest, offload_queued, "listed for offload"},
    {offload_queued, leaving_source, "onLeavingCell"},
    {leaving_source, streaming_to_dest, "onload sent"},
    {streaming_to_dest, ghost_on_source, "source lets go"},
    {ghost_on_source, real_on_dest, "onload handled"},
    {real_on_dest, await_ghost_set_real, "ghostSetReal sent"},
    {await_ghost_set_real, ghost_following_new_real, "ghostSetReal handled"},
    {offload_queued, real_destroyed, "destroyed"},
    {leaving_source, real_destroyed, "destroyed"},
    {ghost_on_source, real_lost, "a process ends"},
    {real_on_dest, source_ghost_gone, "source has ended"},
    {await_ghost_set_real, source_ghost_gone, "a process ends"},
    {real_on_source, teleport_leaving, "onLeavingCell"},
    {leaving_source, teleport_leaving, "script teleports instead"},
    {teleport_leaving, teleport_streaming, "onloadTeleportedEntity sent"},
    {teleport_streaming, teleport_in_flight, "source lets go"},
    {teleport_in_flight, teleport_arrived, "handled"},
    {teleport_in_flight, teleport_same_app, "arrives where it left"},
    {teleport_in_flight, teleport_bouncing, "onload sent back"},
    {teleport_same_app, teleport_arrived, "handled"},
    {teleport_arrived, teleport_await_del_ghost, "delGhost sent"},
    {teleport_arrived, teleport_done, "no ghost to delete"},
    {teleport_await_del_ghost, teleport_done, "delGhost handled"},
    {teleport_bouncing, teleport_back_on_source, "onload handled"},
    {teleport_back_on_source, teleport_failed, "onTeleportFailure"},
    {teleport_leaving, real_destroyed, "destroyed"},
    {teleport_in_flight, real_lost, "a process ends"},
    {teleport_bouncing, real_lost, "a process ends"},

    {no_ghost, ghost_created, "createGhost handled"},
    {no_ghost, ghost_of_former_real, "the real leaves"},
    {ghost_of_former_real, ghost_following, "ghostSetReal handled"},
    {ghost_of_former_real, ghost_became_real, "teleport bounces"},
    {ghost_of_former_real, ghost_deleted, "delGhost handled"},
    {ghost_created, ghost_following, "update applied"},
    {ghost_created, ghost_messages_stored, "message stored"},
    {ghost_created, ghost_in_handover, "ghostSetNextReal handled"},
    {ghost_created, ghost_became_real, "onload handled"},
    {ghost_created, ghost_deleted, "delGhost handled"},
    {ghost_following, ghost_messages_stored, "message stored"},
    {ghost_following, ghost_in_handover, "ghostSetNextReal handled"},
    {ghost_following, ghost_became_real, "onload handled"},
    {ghost_following, ghost_deleted, "delGhost handled"},
    {ghost_messages_stored, ghost_in_handover, "ghostSetNextReal handled"},
    {ghost_messages_stored, ghost_became_real, "onload handled"},
    {ghost_messages_stored, ghost_deleted, "delGhost handled"},
    {ghost_in_handover, ghost_following, "ghostSetReal handled"},
    {ghost_in_handover, ghost_deleted, "a process ends"},

    {base_without_cell, base_awaiting_cell, "createCellEntity"},
    {base_awaiting_cell, base_with_cell, "hears from its real"},
    {base_awaiting_cell, base_without_cell, "creation fails"},
    {base_without_cell, base_with_cell, "a real answers the roll call"},
    {base_with_cell, base_without_cell, "real is gone"},
    {base_with_cell, base_restoring_cell, "CellApp is dead"},
    {base_restoring_cell, base_with_cell, "hears from its real"},
    {base_restoring_cell, base_without_cell, "nowhere to restore"},
    {base_without_cell, base_in_flight, "BaseApp retires"},
    {base_with_cell, base_in_flight, "BaseApp retires"},
    {base_in_flight, base_without_cell, "arrives"},
    {base_in_flight, base_with_cell, "arrives"},
    {base_without_cell, base_lost, "its process ends"},
    {base_awaiting_cell, base_lost, "its process ends"},
    {base_with_cell, base_lost, "its process ends"},
    {base_restoring_cell, base_lost, "its process ends"},
    {base_in_flight, base_lost, "never arrives"},
    {base_lost, base_without_cell, "restored"},
    {base_lost, base_with_cell, "restored"},
    {base_without_cell, base_destroyed, "destroyed"},
    {base_with_cell, base_destroyed, "no CellApp is left"},
    {base_restoring_cell, base_destroyed, "no CellApp is left"},
    {base_destroyed, base_without_cell, "loaded for a login"},

    {no_cell, cell_active, "addCell"},
    {cell_active, cell_retiring, "retireCell"},
    {cell_active, cell_awaiting_acks, "its space is gone"},
    {cell_retiring, cell_awaiting_acks, "removeCell"},
    {cell_awaiting_acks, cell_acknowledged, "last ack"},
    {cell_acknowledged, cell_deleted, "deleted"},
    {cell_retiring, cell_active, "revived"},
    {cell_awaiting_acks, cell_active, "revived"},
    {cell_acknowledged, cell_active, "revived"},
    {cell_active, cell_lost, "its process ends"},
    {cell_retiring, cell_lost, "its process ends"},
    {cell_awaiting_acks, cell_lost, "its process ends"},
    {cell_acknowledged, cell_lost, "its process ends"},

    {region_idle, region_preparing, "source freezes"},
    {region_preparing, region_transferring, "snapshot sent"},
    {region_transferring, region_waiting_ack, "target has the snapshot"},
    {region_waiting_ack, region_active, "plays again"},
    {region_active, region_idle, "next tick"},
    {region_active, region_preparing, "source freezes"},
    {region_preparing, region_rollback, "attempt fails"},
    {region_transferring, region_rollback, "attempt fails"},
    {region_rollback, region_active, "plays again"},

    {epoch_running, epoch_prepare, "source freezes"},
    {epoch_prepare, epoch_serialize, "snapshot sent"},
    {epoch_serialize, epoch_restore, "target accepts"},
    {epoch_restore, epoch_route_update, "commit sent"},
    {epoch_route_update, epoch_cleanup, "source hears of it"},
    {epoch_serialize, epoch_resumed, "source takes it back"},

    {kbengine_real, kbengine_requested, "request sent"},
    {kbengine_requested, kbengine_arrived, "target accepts"},
    {kbengine_arrived, kbengine_done, "source deletes its ghost"},
    {kbengine_requested, kbengine_refused, "source hears no"},
});

}  // namespace

std::span<const Transition> declared_transitions() {
    return transitions;
}

bool is_declared(State from, State to) {
    return from == to || std::ranges::any_of(transitions, [&](const Transition& transition) {
               return transition.from == from && transition.to == to;
           });
}

}  // namespace ghostsim::traces::states
