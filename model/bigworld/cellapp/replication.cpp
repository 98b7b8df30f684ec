#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {

bool has_haunt(const Entity& entity, NodeId app) {
    return find_by(entity.real->haunts, &Haunt::app, app) != nullptr;
}

void add_haunt(Turn& turn, Entity& entity, NodeId app) {
    entity.real->haunts.push_back({app, turn.game_time()});
    turn.report({.event = Event::haunt_add, .entity = entity.id, .peer = app});
}

// CRE-1
void create_ghost_on(Turn& turn, Entity& entity, NodeId app) {
    turn.require(!turn.app.channels.is_dead(app),
                 "DEATH-7: no ghost is created over a destroyed channel", entity.id);
    add_haunt(turn, entity, app);
    turn.post(app,
              {entity.id, entity.space,
               CreateGhost{std::make_shared<Replica>(entity.replica), entity.unwitnessed_periods}});
}

void drop_haunt(const Turn& turn, Entity& entity, NodeId app) {
    std::erase_if(entity.real->haunts, [&](const Haunt& haunt) { return haunt.app == app; });
    turn.report({.event = Event::haunt_remove, .entity = entity.id, .peer = app});
}

void delete_ghost_on(Turn& turn, Entity& entity, NodeId app) {
    drop_haunt(turn, entity, app);
    turn.post(app, {entity.id, DelGhost{}});
}

void delete_all_ghosts(Turn& turn, Entity& entity) {
    while (!entity.real->haunts.empty()) {
        delete_ghost_on(turn, entity, entity.real->haunts.front().app);
    }
}

std::optional<Point> known_position(const Entity& entity) {
    const Point position = entity.replica.position;
    return position == unset_position ? std::nullopt : std::optional(position);
}

Version note_change(const Turn& turn, Entity& entity) {
    const Version version = ++entity.replica.version;
    turn.stage().versions[index_of(entity.id)] = version;
    turn.report({.event = Event::update,
                 .entity = entity.id,
                 .version = version,
                 .state = digest_of(entity.replica),
                 .at = known_position(entity)});
    return version;
}

void replicate_position(Turn& turn, Entity& entity, Point position) {
    entity.replica.position = position;
    if (!entity.replica.is_volatile) {
        log_position(turn, entity);
    }
    post_to_haunts(turn, entity, GhostPositionUpdate{position, note_change(turn, entity)});
}

void replicate_base_address(Turn& turn, Entity& entity, NodeId base) {
    entity.replica.base = base;
    post_to_haunts(turn, entity, GhostBaseAddress{base});
}

void replicate_vehicle(Turn& turn, Entity& entity) {
    post_to_haunts(turn, entity, GhostPassenger{entity.replica.vehicle, note_change(turn, entity)});
}

// UPD-2
void set_property(Turn& turn, Entity& entity, PropertyId id, const Value& value) {
    const Domain domain = turn.settings().spec_of(entity.id, id).domain;
    Property changed = turn.begin_change(entity.id, id, value);
    if (Property* shared = find_by(entity.replica.properties, &Property::id, id)) {
        *shared = changed;
        const Version version = note_change(turn, entity);
        if (is_seen_by_other_clients(domain)) {
            shared->stamp = add_history_event(turn, entity, changed);
        }
        post_to_haunts(turn, entity, GhostedDataUpdate{*shared, version});
    } else {
        *find_by(entity.real->properties, &Property::id, id) = changed;
    }
    if (entity.has_witness() && is_seen_by_own_client(domain)) {
        send_at_once(turn, entity, {entity.id, UpdateEntity{{std::move(changed)}}});
    }
}

void set_volatile(Turn& turn, Entity& entity, bool is_volatile) {
    if (entity.replica.is_volatile == is_volatile) {
        return;
    }
    if (!is_volatile) {
        // The last position that was sent may have been inexact.
        add_history_event(turn, entity, entity.replica.position);
    }
    entity.replica.is_volatile = is_volatile;
    post_to_haunts(turn, entity, GhostVolatileInfo{is_volatile, note_change(turn, entity)});
}

void set_ghost_controller(Turn& turn, Entity& entity, std::uint16_t slot,
                          std::optional<std::int32_t> state) {
    std::vector<GhostController>& controllers = entity.replica.controllers;
    if (!state) {
        std::erase_if(controllers,
                      [&](const GhostController& controller) { return controller.slot == slot; });
        post_to_haunts(turn, entity, GhostControllerDelete{slot, note_change(turn, entity)});
    } else if (GhostController* existing = find_by(controllers, &GhostController::slot, slot)) {
        existing->state = *state;
        post_to_haunts(turn, entity, GhostControllerUpdate{*existing, note_change(turn, entity)});
    } else {
        controllers.push_back({slot, *state});
        post_to_haunts(turn, entity,
                       GhostControllerCreate{controllers.back(), note_change(turn, entity)});
    }
}

}  // namespace ghostsim::bigworld
