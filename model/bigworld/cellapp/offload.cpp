#include <ghostsim/model/bigworld/cellapp/aoi.hpp>
#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/offload.hpp>
#include <ghostsim/model/bigworld/cellapp/offload_stream.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/records.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/teleport.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

Message departure_message(const Entity& entity, EntityId near,
                          const Shared<OffloadStream>& stream) {
    if (near != no_entity) {
        return {entity.id,
                OnloadTeleportedEntity{near, std::make_shared<Replica>(entity.replica), stream}};
    }
    return {entity.id, entity.space, Onload{stream}};
}

// OFF-4
void announce_next_real(Turn& turn, const Entity& entity, NodeId destination) {
    for (const Haunt& haunt : entity.real->haunts) {
        const bool is_exempt = haunt.app == destination && turn.keeps(Switch::exempt_destination);
        if (!is_exempt && turn.keeps(Switch::announce_next_real)) {
            turn.post(haunt.app, {entity.id, GhostSetNextReal{destination}});
        }
    }
}

// OFF-9
void take_over_haunts(Turn& turn, Entity& entity, const OffloadContents& contents, NodeId from) {
    turn.require(contains(contents.haunts, turn.self()),
                 "INV-3: an onload lists its receiver as a haunt", entity.id);
    const bool keeps_ghosts = !contents.is_teleport && contents.source_space == entity.space;
    for (const NodeId app : contents.haunts) {
        const bool is_bouncer = contents.is_failed_teleport && app == from;
        if (app == turn.self() || turn.app.channels.is_dead(app) ||
            (is_bouncer && turn.keeps(Switch::skip_bouncer))) {
            continue;
        }
        if (keeps_ghosts) {
            add_haunt(turn, entity, app);
            turn.post(app, {entity.id, GhostSetReal{entity.replica.counter, turn.self()}});
        } else if (turn.keeps(Switch::unghost_teleport_source)) {
            delete_ghost_on(turn, entity, app);
        }
    }
}

std::string_view cause_of(const OffloadContents& contents) {
    if (contents.is_failed_teleport) {
        return cause::bounce;
    }
    return contents.is_teleport ? cause::teleport : cause::offload;
}

// OFF-8 to OFF-10, while callbacks are deferred.
void become_real(Turn& turn, NodeId from, Entity& entity, OffloadContents& contents) {
    ++entity.replica.counter;
    entity.real_address = no_node;
    entity.next_real_address = no_node;
    entity.real = std::move(contents.real);
    entity.real->since = turn.game_time();  // GHOST-9
    note_real_arrived(turn, entity.id);
    report_real_gained(turn, entity, cause_of(contents), from);
    take_over_haunts(turn, entity, contents, from);

    if (contents.is_failed_teleport) {
        note_change(turn, entity);
    }
    if (contents.is_teleport && !entity.replica.is_volatile &&
        entity.replica.position != unset_position) {
        log_position(turn, entity);
    }
    announce_current_cell(turn, entity);
    send_to_base(turn, entity);
    join_reals(turn, entity);
    entity.unwitnessed_periods = contents.unwitnessed_periods;
    if (entity.has_witness()) {
        attach_witness(turn, entity);
    }
    resume_ride(turn, entity);
}

}  // namespace

void prepare_offload(Turn& turn, Entity& entity, NodeId destination) {
    if (!has_haunt(entity, destination) && turn.keeps(Switch::ghost_destination_first)) {
        create_ghost_on(turn, entity, destination);
    }
    turn.report({.event = Event::offload_queue, .entity = entity.id, .peer = destination});
}

// OFF-1
void offload(Turn& turn, Entity& entity, NodeId destination) {
    const EntityHandle handle(entity);
    turn.require(has_haunt(entity, destination),
                 "INV-2: an entity has a haunt where it is offloaded to", entity.id);
    run_callback(turn, handle.id, callback::on_leaving_cell);
    if (Entity* leaver = turn.find_real(handle)) {
        hand_over(turn, *leaver, destination, no_entity);
        return;
    }
    turn.require(turn.keeps(Switch::recheck_after_leaving),
                 "INV-2: an entity is still real when it is offloaded", handle.id);
    turn.reach(Probe::offload_cancelled);
}

// FIX-30
void follow_vehicles(Turn& turn) {
    for (const auto& [vehicle, id] : std::set(turn.app.passengers)) {
        Entity* rider = turn.find_real(id);
        const NodeId host = rider == nullptr
                                ? no_node
                                : host_to_follow(turn.app, *rider, turn.self(), turn.settings());
        if (host != no_node) {
            turn.reach(Probe::rider_followed);
            prepare_offload(turn, *rider, host);
            offload(turn, *rider, host);
        }
    }
}

void hand_over(Turn& turn, Entity& entity, NodeId destination, EntityId near) {
    leave_reals(turn, entity);
    turn.report({.event = Event::reals_leave, .entity = entity.id, .space = entity.space});
    flush_to_client(turn, entity);
    prepare_base_channel_to_move(turn, entity);
    const Shared<OffloadStream> stream = write_offload_stream(entity, near != no_entity, turn);
    turn.post(destination, departure_message(entity, near, stream));
    note_departure(turn, entity.id, {destination, stream->channel_version, stream->base});
    if (near != no_entity && !turn.keeps(Switch::report_departures)) {
        turn.app.teleports[entity.id] = {entity.replica.base, entity.space};
    }
    announce_next_real(turn, entity, destination);
    if (!turn.keeps(Switch::drop_real_part)) {
        join_reals(turn, entity);
        return;
    }

    // OFF-3
    entity.real_address = destination;
    entity.next_real_address = turn.keeps(Switch::set_own_next_real) ? destination : no_node;
    report_real_lost(turn, entity, near == no_entity ? cause::offload : cause::teleport,
                     destination, stream->bytes.size());
    detach_witness(turn, entity);
    entity.real.reset();
    note_real_left(turn, entity.id, destination);
    run_ghost_callback(turn, entity.id, callback::on_left_cell);  // OFF-5
}

// No script can destroy a ghost (CB-2), so the record is safe until it is real.
void on_onload(Turn& turn, NodeId from, Entity& ghost, const Onload& onload) {
    const EntityHandle handle(ghost);
    turn.require(!ghost.real, "INV-3: an onload finds a ghost", handle.id);
    cell_of(turn, ghost);
    run_ghost_callback(turn, handle.id, callback::on_entering_cell);

    OffloadContents contents = read_offload_stream(*onload.stream, ghost, turn);
    const bool defers_callbacks = turn.keeps(Switch::defer_entered_cell);  // CB-1
    if (!defers_callbacks) {
        run_callback(turn, handle.id, callback::on_entered_cell);
    }
    become_real(turn, from, ghost, contents);
    if (defers_callbacks) {
        run_callback(turn, handle.id, callback::on_entered_cell);
    }

    if (contents.is_failed_teleport) {
        close_bounce(turn, handle);
    } else if (onload.arrival) {
        close_teleport_on_arrival(turn, handle, *onload.arrival);
    }
    dispatch_from_base(turn, handle);
    release_waiting_messages(turn, handle.id);
}

}  // namespace ghostsim::bigworld
