#include <ghostsim/model/bigworld/cellapp/aoi.hpp>
#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/controllers.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/ghosts.hpp>
#include <ghostsim/model/bigworld/cellapp/lifecycle.hpp>
#include <ghostsim/model/bigworld/cellapp/playback.hpp>
#include <ghostsim/model/bigworld/cellapp/records.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>

namespace ghostsim::bigworld {
namespace {

Shared<CellData> cell_data_of(const Turn& turn, const Entity& entity) {
    const Replica& replica = entity.replica;
    // FIX-16: were the counter to restart, ghosts could take one life's messages for the other's.
    const bool continues = turn.keeps(Switch::continue_counter_across_lives);
    // FIX-27: nor could a Witness tell that a revived entry has missed the new life's events.
    const bool keeps_numbers =
        turn.settings().has_clients && turn.keeps(Switch::continue_events_across_lives);
    auto data = std::make_shared<CellData>(
        CellData{.space = entity.space,
                 .position = replica.position,
                 .is_volatile = replica.is_volatile,
                 .properties = replica.properties,
                 .counter = static_cast<OffloadCounter>(continues ? replica.counter + 1 : 0),
                 .last_event = keeps_numbers ? replica.last_event + 1 : 0,
                 .version = replica.version + 1,
                 .ghost_controllers = replica.controllers,
                 .controllers = entity.real->controllers});
    data->properties.insert(data->properties.end(), entity.real->properties.begin(),
                            entity.real->properties.end());
    return data;
}

Entity& build_real(Turn& turn, const Creation& creation, SpaceId space, Point position) {
    const CellData& data = creation.data;
    const EntitySpec& spec = turn.settings().spec_of(creation.entity);
    Version& version = turn.stage().versions[index_of(creation.entity)];
    version = std::max(data.version, version + 1);
    Entity& entity = add_record(turn, creation.entity, space,
                                {.counter = data.counter,
                                 .position = position,
                                 .last_event = data.last_event,
                                 .is_volatile = data.is_volatile,
                                 .base = creation.base,
                                 .version = version});
    RealPart& real = entity.real.emplace();
    real.channel =
        Channel(Channel::Kind::real_end, creation.base, entity.id, creation.channel_version);
    real.since = turn.game_time();
    for (Property property : data.properties) {
        property.stamp = 0;
        const bool is_shared = is_ghosted(spec.properties[index_of(property.id)].domain) ||
                               !turn.keeps(Switch::ghost_only_public);
        (is_shared ? entity.replica.properties : real.properties).push_back(std::move(property));
    }
    if (creation.is_restore) {
        entity.replica.controllers = data.ghost_controllers;
        real.controllers = data.controllers;
    }
    // A player wanders by its client's input.
    if (!creation.is_restore && spec.wander_speed > 0 && !spec.has_client()) {
        real.controllers.walk = Walk{position, spec.wander_speed, true};
    }
    return entity;
}

// DEATH-21
void clear_way_for_restore(Turn& turn, EntityId id) {
    for (Entity* old = turn.find(id); old != nullptr; old = turn.find(id)) {
        turn.require(!old->real, "CINV-1: a restore finds no real of that entity", id);
        if (!turn.keeps(Switch::purge_before_restore)) {
            return;
        }
        destroy_ghost(turn, *old, cause::restore);
    }
}

/// BASE-2, BASE-26. Returns whether the Base is told that it worked.
bool create_real(Turn& turn, const Creation& creation, SpaceId space, Point position) {
    if (turn.find_cell(space) == nullptr) {
        return false;
    }
    if (creation.is_restore) {
        clear_way_for_restore(turn, creation.entity);
    }
    // A ghost of an earlier life is still here. The engine answers with its id, and makes no real.
    if (turn.find(creation.entity) != nullptr) {
        turn.reach(Probe::creation_met_ghost);
        return !turn.keeps(Switch::fail_creation_over_ghost);
    }
    Entity& entity = build_real(turn, creation, space, position);
    note_real_arrived(turn, entity.id);
    report_real_gained(turn, entity, creation.is_restore ? cause::restore : cause::create, no_node);
    turn.report_copies(entity.id, creation.data.properties, place::real);
    if (creation.is_restore) {
        turn.report({.event = Event::backup_load,
                     .entity = entity.id,
                     .state = digest_of(*cell_data_of(turn, entity))});
        report_timers(turn, entity);
    }
    announce_current_cell(turn, entity);
    join_reals(turn, entity);

    // In this phase no script can destroy or teleport it, so the reference stays good.
    entity.phase = Entity::Phase::initialising;
    run_callback(turn, entity.id, creation.is_restore ? callback::on_restore : callback::init);
    entity.phase = Entity::Phase::living;
    if (turn.keeps(Switch::bundle_first_backup)) {
        back_up(turn, entity, Effort::work);
    }
    send_to_base(turn, entity);
    return true;
}

// FIX-45. The Base takes it for failed when it hears of that death, so it must not succeed.
bool is_fenced(const Turn& turn, const Creation& creation) {
    if (creation.is_restore) {
        // The roll call takes this real for absent (FIX-49).
        return turn.app.channels.is_dead(creation.base) && turn.keeps(Switch::call_roll);
    }
    const bool is_from_before = creation.base != no_node &&
                                creation.last_death < turn.app.mourning.last_death &&
                                turn.keeps(Switch::fence_creations);
    if (is_from_before) {
        turn.reach(Probe::creation_fenced);
    }
    return is_from_before;
}

}  // namespace

void create_as_asked(Turn& turn, const Creation& creation) {
    const bool has_succeeded =
        !is_fenced(turn, creation) &&
        create_real(turn, creation, creation.data.space, creation.data.position);
    const Message reply(creation.entity, CreateEntityReply{creation.request, has_succeeded});
    if (creation.base != no_node && !creation.is_restore) {
        turn.post(turn.settings().manager, reply);
    } else if (creation.is_restore && !has_succeeded && turn.keeps(Switch::retry_restore)) {
        turn.post(creation.base, reply);
    }
}

void create_near(Turn& turn, const Entity& near, const Creation& creation) {
    const Point position =
        creation.takes_nearby_position ? near.replica.position : creation.data.position;

    Message reply(
        creation.entity,
        CreateEntityReply{creation.request, !is_fenced(turn, creation) &&
                                                create_real(turn, creation, near.space, position)});

    if (Entity* created = turn.find_real(creation.entity)) {
        post_to_base(turn, *created, std::move(reply));
    } else {
        turn.post(creation.base, std::move(reply));
    }
}

void back_up(Turn& turn, Entity& entity, Effort effort) {
    if (entity.has_base()) {
        post_to_base(turn, entity,
                     {entity.id, BackupCellEntity{cell_data_of(turn, entity)}, effort});
    }
}

// BASE-16
void save_real(Turn& turn, Entity& entity, const Save& save) {
    const EntityHandle handle(entity);
    const Entity::Phase before = entity.phase;
    if (before == Entity::Phase::living && turn.keeps(Switch::stay_during_save)) {
        entity.phase = Entity::Phase::saving;
    }
    run_callback(turn, handle.id, callback::on_write_to_db);
    Entity* saved = turn.find_real(handle);
    turn.require(saved != nullptr, "BASE-16: an entity is still real after onWriteToDB", handle.id);
    saved->phase = before;
    post_to_base(turn, *saved,
                 {handle.id, WriteToDb{save, cell_data_of(turn, *saved)}, save.effort()});
}

void back_up_routinely(Turn& turn, Entity& entity) {
    back_up(turn, entity, Effort::housekeeping);
}

// While it is being destroyed no script can destroy it again, so the reference stays good.
void destroy_real(Turn& turn, Entity& entity) {
    const EntityId id = entity.id;
    if (std::exchange(entity.phase, Entity::Phase::being_destroyed) ==
        Entity::Phase::being_destroyed) {
        return;
    }
    run_callback(turn, id, callback::on_destroy);
    turn.require(entity.real.has_value(), "DES-1: an entity is still real after onDestroy", id);

    post_to_base(turn, entity, {id, CellEntityLost{cell_data_of(turn, entity)}});
    delete_all_ghosts(turn, entity);
    leave_reals(turn, entity);
    detach_witness(turn, entity);
    condemn_base_channel(turn, entity);
    report_real_lost(turn, entity, cause::destroy, no_node);
    remove_record(turn, entity);
    play_new_lifespan(turn, id);
}

}  // namespace ghostsim::bigworld
