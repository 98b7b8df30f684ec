#include <ghostsim/model/bigworld/cellapp/base_address.hpp>
#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/calls.hpp>
#include <ghostsim/model/bigworld/cellapp/cells.hpp>
#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/ghosts.hpp>
#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/lifecycle.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>
#include <ghostsim/model/bigworld/cellapp/offload.hpp>
#include <ghostsim/model/bigworld/cellapp/playback.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/process.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/teleport.hpp>
#include <ghostsim/model/bigworld/cellapp/witness_update.hpp>
#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

using Lists = GhostBuffers::Lists;

/// The engine's test: the entity is absent, or does not listen to this sender just now.
bool is_unexpected(const Entity* entity, NodeId from, const Lists& lists, const Turn& turn) {
    if (entity == nullptr || lists.is_delaying()) {
        return true;
    }
    return !entity->real && entity->accepted_sender() != from &&
           turn.keeps(Switch::test_accepted_sender);
}

// FIX-2. A message that belongs to a stored subsequence must not overtake it:
// 1. C stores B's ghostSetReal, since C's ghost is still A's.
// 2. That ghost ends, and a ghost of another lifespan comes to accept B.
// 3. B's next message, which follows the stored one, would be applied to the wrong ghost.
bool must_wait_behind_stored(const Entity& entity, const Lists& lists, Arriving arriving,
                             const Turn& turn) {
    if (!turn.keeps(Switch::hold_behind_stored)) {
        return false;
    }
    const bool is_behind = arriving == Arriving::live && lists.is_main_open();
    if (entity.real || is_behind) {
        turn.reach(entity.real ? Probe::stored_at_real : Probe::stored_behind_open_subsequence);
    }
    return entity.real || is_behind;
}

// FIX-4. Delaying it would pair it with the end of an older subsequence (QUIRK-4).
bool is_foreign_set_real(const Entity& entity, const Message& message, const Lists& lists,
                         Arriving arriving, const Turn& turn) {
    const auto* set_real = message.body.get_if<GhostSetReal>();
    if (set_real == nullptr || arriving != Arriving::live || !lists.has_queued() ||
        passes_counter_test(turn, entity, *set_real) ||
        !turn.keeps(Switch::hold_foreign_set_real)) {
        return false;
    }
    turn.reach(Probe::foreign_set_real_queued);
    return true;
}

// DISP-1 to DISP-3. They are meant for ghosts that failure recovery destroyed.
bool is_dropped_by_engine(const Entity* entity, NodeId from, const Message& message, bool is_held,
                          const Lists& lists) {
    if (entity != nullptr && entity->real) {
        return true;
    }
    const bool is_from_destination = entity != nullptr && entity->is_offloading_to(from);
    return !message.is<GhostSetReal>() && (is_from_destination || (is_held && !lists.has_queued()));
}

// TICK-3
bool defers(Turn& turn, std::vector<Deferred>& queue, NodeId from, const Message& message) {
    if (sim::next_multiple(turn.now(), turn.settings().tick) - turn.now() >=
        turn.settings().reserved_tick_time) {
        return false;
    }
    turn.reach(Probe::creation_deferred);
    turn.report({.event = Event::deferred_add, .entity = message.entity, .name = message.name()});
    queue.push_back({from, message});
    return true;
}

void deliver_to_real(Turn& turn, Entity& entity, const Message& message) {
    message.body.visit(Overloaded{
        [&](const EnableWitness& order) { on_enable_witness(turn, entity, order.enables); },
        [&](const RequestEntityUpdate& request) {
            on_request_entity_update(turn, entity, request.subject);
        },
        [&](const AvatarUpdate& update) { on_avatar_update(turn, entity, update); },
        [&](const AckPhysicsCorrection&) {
            entity.real->corrections -= entity.real->corrections > 0 ? 1 : 0;
        },
        [&](const Witnessed&) { note_witnessed(turn, entity); },
        [&](const WriteToDbRequest& request) { save_real(turn, entity, request.save); },
        [&](const Teleport& request) { on_teleport_request(turn, entity, request); },
        [&](const DestroyEntity&) { destroy_real(turn, entity); },
        [&](const CreateEntityNearEntity& create) { create_near(turn, entity, *create.creation); },
        [&](const OnBaseOffloaded& news) { on_base_offloaded(turn, entity, news); },
        [&](const ForwardedBaseEntityPacket& wrapper) {
            receive_from_base(turn, wrapper.source, *wrapper.packet);
        },
        [&](const auto&) {
            const MethodCall* call = call_in(message);
            sim::expect(call != nullptr, "the message is meant for a real");
            receive_call(turn, entity, *call);
        },
    });
}

void route_to_real(Turn& turn, NodeId from, const Message& message) {
    if (Entity* entity = turn.find_real(message.entity)) {
        deliver_to_real(turn, *entity, message);
    } else if (!repoint_condemned(turn, message)) {
        forward_to_real(turn, from, message);
    }
}

}  // namespace

void dispatch(Turn& turn, NodeId from, const Message& message) {
    if (const auto* complete = message.body.get_if<OnRemoteTickComplete>()) {
        on_remote_tick_complete(turn, from, complete->tick);
        return;
    }
    const MessageClass message_class = class_of(message);
    if (message_class == MessageClass::ghost_only) {
        dispatch_ghost_only(turn, from, message, Arriving::live);
    } else if (message_class == MessageClass::real_only) {
        dispatch_real_only(turn, from, message);
    } else if (message.is<CreateGhost>()) {
        on_create_ghost(turn, from, message);
    } else if (const auto* teleport = message.body.get_if<OnloadTeleportedEntity>()) {
        on_teleported_entity(turn, from, message.entity, *teleport);
    } else if (const auto* create = message.body.get_if<CreateEntity>()) {
        if (!defers(turn, turn.app.deferred_input_messages, from, message)) {
            create_as_asked(turn, *create->creation);
        }
    } else if (message.space == no_space) {
        on_process_message(turn, from, message);
    } else {
        on_cell_message(turn, from, message);
    }
}

void dispatch_ghost_only(Turn& turn, NodeId from, const Message& message, Arriving arriving) {
    // FIX-39
    if (auto& ignored = turn.app.mourning.ignored; ignored.contains({message.entity, from})) {
        if (message.ends_subsequence()) {
            ignored.erase({message.entity, from});
        }
        turn.report(Event::discard, message, from);
        return;
    }
    Entity* entity = turn.find(message.entity);
    const Lists& lists = turn.app.buffers.of({message.entity, from});
    const bool is_held = is_unexpected(entity, from, lists, turn) ||
                         must_wait_behind_stored(*entity, lists, arriving, turn) ||
                         is_foreign_set_real(*entity, message, lists, arriving, turn);
    const bool is_dropped = (!turn.keeps(Switch::keep_unexpected_messages) &&
                             is_dropped_by_engine(entity, from, message, is_held, lists)) ||
                            (entity == nullptr && !turn.keeps(Switch::store_for_absent));

    if (is_dropped) {
        turn.report(Event::discard, message, from);
    } else if (is_held) {
        if (entity == nullptr) {
            turn.reach(Probe::stored_for_absent_entity);
        }
        store(turn, from, message);  // DISP-4
    } else if (const auto* onload = message.body.get_if<Onload>()) {
        on_onload(turn, from, *entity, *onload);
    } else {
        apply_to_ghost(turn, from, *entity, message);
    }
}

void dispatch_real_only(Turn& turn, NodeId from, const Message& message) {
    if (message.is<CreateEntityNearEntity>() && turn.find_real(message.entity) != nullptr &&
        defers(turn, turn.app.deferred_entity_messages, from, message)) {
        return;  // DISP-9
    }
    route_to_real(turn, from, message);
}

// Handlers take no time, so there is always enough of it left for both queues.
void run_deferred(Turn& turn) {
    for (auto* queue : {&turn.app.deferred_entity_messages, &turn.app.deferred_input_messages}) {
        for (const auto& [from, message] : std::exchange(*queue, {})) {
            turn.report(
                {.event = Event::deferred_run, .entity = message.entity, .name = message.name()});
            if (const auto* create = message.body.get_if<CreateEntity>()) {
                create_as_asked(turn, *create->creation);
            } else {
                route_to_real(turn, from, message);
            }
        }
    }
}

}  // namespace ghostsim::bigworld
