#include <algorithm>
#include <cstdint>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/cellapp/aoi.hpp>
#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/movement.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>

namespace ghostsim::bigworld {
namespace {

std::vector<Property> properties_for_own_client(const Turn& turn, const Entity& entity) {
    std::vector<Property> own;
    for (const auto* properties :
         {&entity.replica.properties, &std::as_const(entity.real->properties)}) {
        std::ranges::copy_if(*properties, std::back_inserter(own), [&](const Property& property) {
            return is_seen_by_own_client(turn.settings().spec_of(entity.id, property.id).domain);
        });
    }
    return own;
}

void start_witness(Turn& turn, Entity& entity) {
    const EntityHandle handle(entity);
    RealPart& real = *entity.real;
    turn.require(!real.witness, "BASE-I4: enabling a Witness finds none", entity.id);
    real.witness = Witness{.radius = turn.settings().aoi_radius_default};
    turn.report(
        {.event = Event::witness_range, .entity = entity.id, .range = real.witness->radius});
    real.channel.add({entity.id, CreateCellPlayer{portrait_of(
                                     turn, entity, properties_for_own_client(turn, entity))}},
                     turn);
    attach_witness(turn, entity);
    turn.notices.push_back({entity.id, callback::on_get_witness});
    run_notices(turn);
    turn.require(
        turn.find_real(handle) != nullptr || turn.keeps(Switch::end_witness_before_callback),
        "AOI-22: an entity is still real after onGetWitness", handle.id);
}

void end_witness(Turn& turn, Entity& entity) {
    detach_witness(turn, entity);
    entity.real->witness.reset();
    entity.real->channel.set_paced(false);
    // FIX-29. The engine goes on waiting for the old client's acks, and ignores each new one.
    if (turn.keeps(Switch::corrections_end_with_witness)) {
        entity.real->corrections = 0;
    }
    turn.report({.event = Event::witness_stop, .entity = entity.id});
}

}  // namespace

void stop_witness(Turn& turn, Entity& entity) {
    const EntityHandle handle(entity);
    turn.require(entity.has_witness(), "BASE-I4: disabling a Witness finds one", entity.id);
    if (turn.keeps(Switch::end_witness_before_callback)) {
        end_witness(turn, entity);
        run_callback(turn, handle.id, callback::on_lose_witness);
        return;
    }
    run_callback(turn, handle.id, callback::on_lose_witness);
    Entity* still_real = turn.find_real(handle);
    turn.require(still_real != nullptr, "AOI-22: an entity is still real after onLoseWitness",
                 handle.id);
    end_witness(turn, *still_real);
}

void on_enable_witness(Turn& turn, Entity& entity, bool enables) {
    entity.real->channel.add({entity.id, EnableWitnessReply{}}, turn);
    if (enables) {
        start_witness(turn, entity);
    } else {
        stop_witness(turn, entity);
    }
}

void on_request_entity_update(const Turn& turn, Entity& entity, EntityId subject) {
    EntityCache* entry =
        entity.has_witness() ? find_entry(*entity.real->witness, subject) : nullptr;
    // The engine finds the entry by way of the entity. FIX-25 finds it by its id.
    if (entry != nullptr && turn.find(subject) == nullptr) {
        turn.reach(Probe::request_for_absent);
        if (!turn.keeps(Switch::answer_request_for_absent)) {
            turn.report(Event::discard, {subject, RequestEntityUpdate{subject}},
                        entity.replica.base);
            return;
        }
    }
    if (entry == nullptr || (entry->handshake != Handshake::request_pending &&
                             turn.keeps(Switch::test_request_waits))) {
        turn.reach(Probe::request_ignored);
        return;
    }
    entry->priority = lowest_priority(*entity.real->witness);
    entry->handshake = Handshake::create_pending;
}

void on_avatar_update(Turn& turn, Entity& entity, const AvatarUpdate& update) {
    if (!entity.has_witness() || entity.is_riding() || update.position == entity.replica.position) {
        return;
    }
    if (entity.real->corrections > 0) {
        turn.reach(Probe::input_before_correction);
        return;
    }
    turn.report({.event = Event::input_apply, .entity = entity.id, .id = update.input});
    set_position(turn, entity, update.position);
}

void correct_client(const Turn& turn, Entity& entity) {
    if (entity.has_witness()) {
        ++entity.real->corrections;
        entity.real->channel.add({entity.id, ForcedPosition{entity.space, entity.replica.position,
                                                            entity.replica.vehicle, turn.now()}},
                                 turn);
    }
}

void send_at_once(const Turn& turn, Entity& entity, Message message) {
    if (entity.has_witness()) {
        entity.real->witness->deficit += static_cast<std::int32_t>(message.wire_size());
        entity.real->channel.add(std::move(message), turn);
    }
}

void flush_to_client(Turn& turn, Entity& entity) {
    if (entity.has_witness()) {
        entity.real->channel.add(housekeeping({entity.id, SendToClient{}}), turn);
        send_to_base(turn, entity);
    }
}

Shared<Portrait> portrait_of(const Turn& turn, const Entity& entity,
                             std::vector<Property> properties) {
    return std::make_shared<Portrait>(Portrait{entity.space, entity.replica.position,
                                               entity.replica.vehicle, turn.now(),
                                               std::move(properties)});
}

}  // namespace ghostsim::bigworld
