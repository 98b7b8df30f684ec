#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/ghosts.hpp>
#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/movement.hpp>
#include <ghostsim/model/bigworld/cellapp/playback.hpp>
#include <ghostsim/model/bigworld/cellapp/records.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

void report_state(const Turn& turn, Event event, const Entity& ghost, NodeId from) {
    turn.report({.event = event,
                 .entity = ghost.id,
                 .space = ghost.space,
                 .peer = from,
                 .version = ghost.replica.version,
                 .state = digest_of(ghost.replica)});
}

void require_ghost(const Turn& turn, const Entity& entity) {
    turn.require(!entity.real, "INV-8: a message for a ghost never runs on a real", entity.id);
}

// OFF-11
void set_real(Turn& turn, Entity& ghost, const Message& message, const GhostSetReal& set) {
    if (!passes_counter_test(turn, ghost, set)) {
        turn.reach(Probe::set_real_delayed);
        delay(turn, set.owner, {message, true});
        return;
    }
    require_ghost(turn, ghost);
    turn.require(ghost.next_real_address == set.owner,
                 "INV-5: an accepted ghostSetReal names the ghost's next real", ghost.id);
    if (set.counter == 0) {
        turn.reach(Probe::counter_wrapped);
    }
    ghost.replica.counter = set.counter;
    ghost.real_address = std::exchange(ghost.next_real_address, no_node);
    turn.report({.event = Event::ghost_follow, .entity = ghost.id, .peer = set.owner});
}

// OFF-12
void set_next_real(Turn& turn, Entity& ghost, NodeId next_real) {
    turn.require(ghost.next_real_address == no_node,
                 "INV-4: ghostSetNextReal finds no next real set", ghost.id);
    ghost.next_real_address = next_real;
    turn.report({.event = Event::ghost_handover, .entity = ghost.id, .peer = next_real});
    if (turn.keeps(Switch::play_on_next_real)) {
        play_subsequence(turn, ghost.id, next_real);
    }
}

/// Changes the replicated state as the message says, and returns the version that it makes.
Version apply_change(Turn& turn, Entity& ghost, const Body& body) {
    Replica& replica = ghost.replica;
    return body.visit(Overloaded{
        [&](const GhostPositionUpdate& update) {
            replica.position = update.position;  // UPD-5
            if (!replica.is_volatile) {
                log_position(turn, ghost);
            }
            return update.version;
        },
        [&](const GhostedDataUpdate& update) {
            *find_by(replica.properties, &Property::id, update.property.id) = update.property;
            turn.report_copies(ghost.id, {&update.property, 1}, place::ghost);
            return update.version;
        },
        [&](const GhostControllerCreate& create) {
            replica.controllers.push_back(create.controller);
            return create.version;
        },
        [&](const GhostControllerUpdate& update) {
            auto* controller =
                find_by(replica.controllers, &GhostController::slot, update.controller.slot);
            turn.require(controller != nullptr,
                         "INV-9: ghostControllerUpdate names a known controller", ghost.id);
            *controller = update.controller;
            return update.version;
        },
        [&](const GhostControllerDelete& deletion) {
            std::erase_if(replica.controllers, [&](const GhostController& controller) {
                return controller.slot == deletion.slot;
            });
            return deletion.version;
        },
        [&](const GhostPassenger& passenger) {
            note_vehicle(turn, ghost, passenger.vehicle);
            return passenger.version;
        },
        [&](const GhostVolatileInfo& info) {
            replica.is_volatile = info.is_volatile;
            return info.version;
        },
        [](const auto&) {
            sim::expect(false, "the message changes a ghost's state");
            return no_version;
        },
    });
}

void update(Turn& turn, NodeId from, Entity& ghost, const Message& message) {
    require_ghost(turn, ghost);
    if (const auto* address = message.body.get_if<GhostBaseAddress>()) {
        ghost.replica.base = address->base;  // BASE-36
        return;
    }
    if (message.is<CheckGhostWitnessed>()) {
        ghost.unwitnessed_periods = never_witnessed - 1;  // AOI-23
        return;
    }
    if (const auto* news = message.body.get_if<GhostHistoryEvent>()) {
        turn.require(news->event.number == ghost.replica.last_event + 1,
                     "INV-6: a ghost's event numbers are consecutive", ghost.id);
        append_event(turn, ghost, news->event);  // UPD-3
        return;
    }
    ghost.replica.version = apply_change(turn, ghost, message.body);
    report_state(turn, Event::ghost_update, ghost, from);
    if (message.is<GhostPositionUpdate>()) {
        follow_position(turn, ghost);
    } else if (const auto* data = message.body.get_if<GhostedDataUpdate>()) {
        // UPD-2
        run_ghost_callback(
            turn, ghost.id,
            turn.settings().setter_names[index_of(ghost.id)][index_of(data->property.id)]);
    }
}

}  // namespace

void on_create_ghost(Turn& turn, NodeId from, const Message& message) {
    if (turn.find_cell(message.space) == nullptr) {
        turn.report(Event::discard, message, from);  // MSG-1
        return;
    }
    if (turn.app.buffers.of({message.entity, from}).has_queued() &&
        turn.keeps(Switch::store_create_behind_queue)) {
        store(turn, from, message);  // CRE-2
        return;
    }
    if (Entity* existing = turn.find(message.entity)) {
        if (existing->real || turn.keeps(Switch::delay_second_create)) {
            turn.reach(Probe::create_ghost_delayed);
            delay(turn, from, {message});  // CRE-3
            return;
        }
        remove_record(turn, *existing);
    }
    create_ghost(turn, from, message);
}

void create_ghost(Turn& turn, NodeId from, const Message& message) {
    const auto& create = message.body.get<CreateGhost>();
    Entity& ghost = add_record(turn, message.entity, message.space, *create.snapshot);
    ghost.unwitnessed_periods = create.unwitnessed_periods;
    ghost.real_address = from;
    report_state(turn, Event::ghost_create, ghost, from);
    turn.report_copies(ghost.id, ghost.replica.properties, place::ghost);
    run_ghost_callback(turn, ghost.id, callback::on_ghost_created);
}

void apply_to_ghost(Turn& turn, NodeId from, Entity& ghost, const Message& message) {
    if (const auto* set = message.body.get_if<GhostSetReal>()) {
        set_real(turn, ghost, message, *set);
    } else if (const auto* next = message.body.get_if<GhostSetNextReal>()) {
        set_next_real(turn, ghost, next->next_real);
    } else if (message.is<DelGhost>()) {
        require_ghost(turn, ghost);
        destroy_ghost(turn, ghost, {});  // UPD-6
    } else {
        update(turn, from, ghost, message);
    }
}

// ST-4
bool passes_counter_test(const Turn& turn, const Entity& ghost, const GhostSetReal& set_real) {
    const int next = ghost.replica.counter + 1;
    const int expected =
        turn.keeps(Switch::wrap_counter) ? static_cast<OffloadCounter>(next) : next;
    return set_real.counter == expected || !turn.keeps(Switch::test_counter);
}

// No script can destroy a ghost (CB-2), so the record outlives its callback.
void destroy_ghost(Turn& turn, Entity& ghost, std::string_view cause) {
    const EntityId id = ghost.id;
    if (!turn.keeps(Switch::stored_ghost_outlives_cell)) {
        cell_of(turn, ghost);
    }
    run_ghost_callback(turn, id, callback::on_ghost_destroyed);
    note_ghost_destroyed(turn, ghost);
    turn.report({.event = Event::ghost_delete, .entity = id, .space = ghost.space, .name = cause});
    remove_record(turn, ghost);
    play_new_lifespan(turn, id);
}

}  // namespace ghostsim::bigworld
