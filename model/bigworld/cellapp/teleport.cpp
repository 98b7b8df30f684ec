#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/ghosts.hpp>
#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/movement.hpp>
#include <ghostsim/model/bigworld/cellapp/offload.hpp>
#include <ghostsim/model/bigworld/cellapp/offload_stream.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/teleport.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Distance coordinate_limit = 1'000'000'000 * metre;

bool is_valid(Point position) {
    return std::abs(position.x) < coordinate_limit && std::abs(position.z) < coordinate_limit;
}

// The engine keeps the nearby entity in one variable while the callback runs, and asserts that it
// is free. FIX-23 puts back the outer value instead.
void run_success_callback(Turn& turn, EntityId id, EntityId near) {
    turn.require(
        turn.trusted_entity == no_entity || turn.keeps(Switch::nest_teleport_success),
        "TP-7: onTeleportSuccess does not run inside a mailbox teleport's onTeleportSuccess", id);
    const EntityId outer_trusted = std::exchange(turn.trusted_entity, near);
    run_callback(turn, id, callback::on_teleport_success);
    turn.trusted_entity = outer_trusted;
}

// A script has taken the real away before it had a position. If that teleport bounces, the ghost
// here is the real again.
void end_without_real(Turn& turn, EntityHandle handle, const Arrival& arrival) {
    turn.reach(Probe::real_gone_on_arrival);
    if (Entity* ghost = turn.find(handle);
        ghost != nullptr && ghost->replica.position == unset_position) {
        ghost->replica.position = arrival.near_position;
        follow_position(turn, *ghost);
    }
}

Refusal check_way_out(const Turn& turn, EntityId id, NodeId app) {
    if (has_riders(turn.app, id)) {
        return "a vehicle with a rider cannot teleport by mailbox";
    }
    if (turn.app.channels.is_dead(app)) {
        return "the mailbox's CellApp is dead";  // DEATH-15
    }
    if (contains(turn.app.leaving, app)) {
        return "the mailbox's CellApp is about to exit";  // FIX-47
    }
    if (!turn.app.mourning.dead.empty() && turn.keeps(Switch::suspend_teleports)) {
        return "teleports are suspended while a death is being dealt with";
    }
    return std::nullopt;
}

// TP-1
void teleport_locally(Turn& turn, Entity& entity, Point position) {
    const EntityHandle handle(entity);
    reposition(turn, entity, position);
    run_success_callback(turn, handle.id, no_entity);
    Entity* moved = turn.find_real(handle);
    turn.require(moved != nullptr || turn.keeps(Switch::recheck_after_teleport_success),
                 "TP-1: an entity is still real after a local teleport's onTeleportSuccess",
                 handle.id);
    if (moved != nullptr && moved->replica.is_volatile) {
        add_history_event(turn, *moved, moved->replica.position);
    }
}

// TP-3
void teleport_by_mailbox(Turn& turn, Entity& entity, EntityId near, NodeId app, Point position) {
    const EntityHandle handle(entity);
    if (entity.is_riding()) {
        alight(turn, entity, "it teleports");  // VEH-4
    }
    if (turn.keeps(Switch::unghost_before_teleport)) {
        delete_all_ghosts(turn, entity);
    }
    const Point old_position = std::exchange(entity.replica.position, position);
    note_change(turn, entity);
    run_callback(turn, handle.id, callback::on_leaving_cell);

    if (Entity* traveller = turn.find_real(handle)) {
        add_haunt(turn, *traveller, app);
        hand_over(turn, *traveller, app, near);
    } else {
        turn.require(turn.keeps(Switch::recheck_after_teleport_leaving),
                     "TP-3: a teleporting entity is still real after onLeavingCell", handle.id);
        turn.reach(Probe::teleport_cancelled);
    }
    if (Entity* remnant = turn.find(handle)) {
        remnant->replica.position = old_position;
        follow_position(turn, *remnant);
    }
}

// TP-9
void bounce(Turn& turn, NodeId source, EntityId id, const OffloadStream& stream) {
    turn.reach(Probe::teleport_bounced);
    turn.post(source, {id, Onload{as_failed_teleport(stream)}});
    note_bounce(turn, id, source);
    note_departure(turn, id, {source, stream.channel_version, stream.base});
}

// TP-7
void close_teleport(Turn& turn, EntityHandle handle, const Arrival& arrival) {
    run_success_callback(turn, handle.id, arrival.near);

    if (Entity* entity = turn.find_real(handle)) {
        if (entity->replica.position == unset_position) {
            set_position(turn, *entity, arrival.near_position);
        }
        if (entity->replica.is_volatile) {
            add_history_event(turn, *entity, entity->replica.position);
        }
        correct_client(turn, *entity);  // AOI-20
    } else if (turn.keeps(Switch::recheck_after_teleport_success)) {
        end_without_real(turn, handle, arrival);
    } else {
        const Entity* ghost = turn.find(handle);
        turn.require(ghost != nullptr, "TP-7: the traveller still exists after onTeleportSuccess",
                     handle.id);
        turn.require(!ghost->replica.is_volatile,
                     "TP-7: only a real adds the position event that ends a teleport", handle.id);
    }
}

}  // namespace

// TP-2
Refusal teleport(Turn& turn, Entity& entity, const action::Teleport& request) {
    if (request.to && !is_valid(*request.to)) {
        return "a coordinate of 1e9 or more is no place to teleport to";
    }
    if (entity.phase == Entity::Phase::initialising) {
        return "an entity cannot teleport in __init__";
    }
    if (request.near == no_entity) {
        teleport_locally(turn, entity, request.to.value_or(entity.replica.position));
        return std::nullopt;
    }
    if (entity.phase == Entity::Phase::being_destroyed &&
        turn.keeps(Switch::refuse_teleport_in_destroy)) {
        return "an entity cannot teleport in onDestroy";
    }
    if (entity.phase == Entity::Phase::saving) {
        return "an entity cannot teleport in onWriteToDB";
    }
    const NodeId app =
        request.app == no_node ? turn.stage().hosts[index_of(request.near)] : request.app;
    if (const Refusal refusal = check_way_out(turn, entity.id, app)) {
        return refusal;
    }
    if (app == no_node) {
        return "the nearby entity has never had a real, so there is no mailbox to it";
    }
    teleport_by_mailbox(turn, entity, request.near, app, request.to.value_or(unset_position));
    return std::nullopt;
}

// TP-10
void on_teleport_request(Turn& turn, Entity& entity, const Teleport& request) {
    const EntityHandle handle(entity);
    run_callback(turn, handle.id, callback::on_teleport);
    if (const Refusal refusal = check_way_out(turn, handle.id, request.app)) {
        turn.report({.event = Event::script_error, .entity = handle.id, .name = *refusal});
    } else if (Entity* traveller = turn.find_real(handle)) {
        teleport_by_mailbox(turn, *traveller, request.near, request.app, unset_position);
    }
}

void on_teleported_entity(Turn& turn, NodeId from, EntityId id,
                          const OnloadTeleportedEntity& teleport) {
    // TP-4. A ghost that has outlived its cell (FIX-21) is no way into a space.
    const Entity* near = turn.find(teleport.near);
    if (near == nullptr || turn.find_cell(near->space) == nullptr) {
        bounce(turn, from, id, *teleport.stream);
        return;
    }
    const Arrival arrival{near->id, near->replica.position};
    const Message create(id, near->space, CreateGhost{teleport.snapshot});

    // TP-5
    if (Entity* own = turn.find(id); from == turn.self() && own != nullptr && !own->real &&
                                     turn.keeps(Switch::destroy_own_traveller)) {
        turn.reach(own->space == create.space ? Probe::teleport_within_app
                                              : Probe::teleport_changed_space);
        destroy_ghost(turn, *own, cause::teleport);
    }

    // TP-6
    const bool closes_on_arrival = turn.keeps(Switch::close_teleport_on_arrival);
    const Message onload(
        id, create.space,
        Onload{teleport.stream, closes_on_arrival ? std::optional(arrival) : std::nullopt});
    on_create_ghost(turn, from, create);
    dispatch_ghost_only(turn, from, onload, Arriving::live);
    if (!closes_on_arrival) {
        const Entity* traveller = turn.find(id);
        turn.require(traveller != nullptr,
                     "INV-11: the traveller exists once a teleport has been handled", id);
        close_teleport(turn, EntityHandle(*traveller), arrival);
    }
}

void close_bounce(Turn& turn, EntityHandle handle) {
    if (turn.find_real(handle) != nullptr) {
        run_callback(turn, handle.id, callback::on_teleport_failure);
        return;
    }
    turn.require(turn.keeps(Switch::recheck_after_bounce),
                 "TP-9: a bounced entity is still real after onEnteredCell", handle.id);
    turn.reach(Probe::real_gone_on_arrival);
}

void close_teleport_on_arrival(Turn& turn, EntityHandle handle, const Arrival& arrival) {
    if (turn.find_real(handle) != nullptr) {
        close_teleport(turn, handle, arrival);
    } else {
        end_without_real(turn, handle, arrival);
    }
}

}  // namespace ghostsim::bigworld
