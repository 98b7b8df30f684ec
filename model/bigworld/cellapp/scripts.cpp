#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/controllers.hpp>
#include <ghostsim/model/bigworld/cellapp/lifecycle.hpp>
#include <ghostsim/model/bigworld/cellapp/offload.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/teleport.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr std::string_view too_many_controllers = "the entity has absoluteMaxControllers already";

void run_script(Turn& turn, EntityId owner, ScriptId script) {
    turn.run_script(owner, script,
                    [&](const Action& action) { return perform(turn, action, owner); });
}

/// The real, if this script may treat it as one (CB-3).
Entity* find_as_real(const Turn& turn, EntityId id, EntityId owner) {
    const bool is_foreign = owner != no_entity && owner != id && id != turn.trusted_entity;
    return is_foreign && turn.settings().treats_others_as_ghosts ? nullptr : turn.find_real(id);
}

// BASE-8
Refusal call_base(Turn& turn, const action::Call& call) {
    if (!turn.settings().spec_of(call.entity).has_base) {
        return "the entity has no Base";
    }
    if (Entity* entity = turn.find_real(call.entity)) {
        post_to_base(turn, *entity,
                     {call.entity, CallBaseMethod{turn.begin_call(call, Route::cell_to_base)}});
    } else {
        turn.post(turn.settings().base_app,
                  {call.entity, CallBaseMethod{turn.begin_call(call, Route::app_to_base)}});
    }
    return std::nullopt;
}

// ST-6
Refusal call_cell(Turn& turn, const action::Call& call, EntityId owner) {
    const bool holds_mailbox = owner == no_entity && std::holds_alternative<NodeId>(call.from);
    if (!holds_mailbox && find_as_real(turn, call.entity, owner) != nullptr) {
        run_method(turn, call.entity, turn.begin_call(call, Route::local));
        return std::nullopt;
    }
    const Entity* copy = turn.find(call.entity);
    const bool has_ghost = copy != nullptr && !copy->real;
    const NodeId address =
        has_ghost ? copy->real_address : turn.stage().hosts[index_of(call.entity)];
    if (address == no_node) {
        return "the entity has never had a real, so there is no mailbox to it";
    }
    const MethodCall method =
        turn.begin_call(call, Route::mailbox, has_ghost ? copy->replica.version : no_version);
    turn.post(address, {call.entity, RunScriptMethod{method}});
    return std::nullopt;
}

Refusal check_target(const Turn& turn, const Entity& entity, NodeId app) {
    const Cell& cell = *turn.find_cell(entity.space);
    if (app == turn.self()) {
        return "the real is on that CellApp";
    }
    if (!cell.geometry->tree.has_cell(app) || !is_open_to_entities(cell, app, turn.settings())) {
        return "as the real's CellApp sees the space, that CellApp has no cell open to entities";
    }
    if (cell.is_shutting_down) {
        return "the space is shutting down";
    }
    return std::nullopt;
}

// What a real can do, one overload for each action.

Refusal act(Turn& turn, Entity& entity, const action::Move& move) {
    std::optional<Walk>& walk = entity.real->controllers.walk;
    if (move.speed == 0) {
        walk.reset();
        set_position(turn, entity, move.to);
    } else if (walk || has_room_for_controller(turn, entity)) {
        walk = Walk{move.to, move.speed};
    } else {
        return too_many_controllers;
    }
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Set& set) {
    set_property(turn, entity, {set.property, set.value});
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::SetVolatile& set) {
    set_volatile(turn, entity, set.is_volatile);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Teleport& request) {
    return teleport(turn, entity, request);
}

Refusal act(Turn& turn, Entity& entity, const action::Destroy& /*destroy*/) {
    if (entity.phase == Entity::Phase::initialising) {
        return "an entity cannot be destroyed in __init__";
    }
    destroy_real(turn, entity);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::AddTimer& timer) {
    if (!has_room_for_controller(turn, entity)) {
        return too_many_controllers;
    }
    add_timer(turn, entity, timer.after, timer.every);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::CancelTimers& /*cancel*/) {
    cancel_timers(turn, entity);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Controller& controller) {
    const bool exists =
        find_by(entity.replica.controllers, &GhostController::slot, controller.slot) != nullptr;
    if (!exists && !controller.state) {
        return "that slot has no controller to delete";
    }
    if (!exists && !has_room_for_controller(turn, entity)) {
        return too_many_controllers;
    }
    set_ghost_controller(turn, entity, controller.slot, controller.state);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Offload& order) {
    if (const Refusal refusal = check_target(turn, entity, order.to)) {
        return refusal;
    }
    prepare_offload(turn, entity, order.to);
    offload(turn, entity, order.to);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Ghost& order) {
    if (const Refusal refusal = check_target(turn, entity, order.on)) {
        return refusal;
    }
    if (has_haunt(entity, order.on)) {
        return "the real has a haunt there already";
    }
    create_ghost_on(turn, entity, order.on);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Unghost& order) {
    if (!has_haunt(entity, order.on)) {
        return "the real has no haunt there";
    }
    delete_ghost_on(turn, entity, order.on);
    return std::nullopt;
}

}  // namespace

void run_callback(Turn& turn, EntityId id, std::string_view name) {
    if (turn.find_real(id) != nullptr || !turn.settings().enforces_ghost_decorators) {
        run_ghost_callback(turn, id, name);
    } else {
        turn.report({.event = Event::callback, .entity = id, .name = name});
    }
}

void run_ghost_callback(Turn& turn, EntityId id, std::string_view name) {
    run_script(turn, id, turn.begin_callback(id, name));
}

void run_method(Turn& turn, EntityId id, const MethodCall& call) {
    turn.note_call_runs(id, call);
    run_script(turn, id, call.script);
}

Refusal perform(Turn& turn, const Action& action, EntityId owner) {
    return std::visit(
        Overloaded{
            [&](const action::Call& call) {
                return call.to == Half::base ? call_base(turn, call) : call_cell(turn, call, owner);
            },
            [&](const auto& what) -> Refusal {
                if constexpr (requires(Entity& entity) { act(turn, entity, what); }) {
                    Entity* entity = find_as_real(turn, what.entity, owner);
                    return entity == nullptr ? Refusal(
                                                   "only a real can do that, and here the entity "
                                                   "is a ghost or absent")
                                             : act(turn, *entity, what);
                } else {
                    return "only a Base can do that, and this script runs on a CellApp";
                }
            },
        },
        action);
}

}  // namespace ghostsim::bigworld
