#include <ghostsim/model/bigworld/cellapp/aoi.hpp>
#include <ghostsim/model/bigworld/cellapp/calls.hpp>
#include <ghostsim/model/bigworld/cellapp/controllers.hpp>
#include <ghostsim/model/bigworld/cellapp/lifecycle.hpp>
#include <ghostsim/model/bigworld/cellapp/movement.hpp>
#include <ghostsim/model/bigworld/cellapp/offload.hpp>
#include <ghostsim/model/bigworld/cellapp/passes.hpp>
#include <ghostsim/model/bigworld/cellapp/replication.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>
#include <ghostsim/model/bigworld/cellapp/teleport.hpp>
#include <ghostsim/model/bigworld/cellapp/vehicles.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr std::string_view too_many_controllers = "the entity has absoluteMaxControllers already";
constexpr std::string_view lacks_witness =
    "the entity has no Witness, since no client is logged in";

void run_script(Turn& turn, EntityId owner, ScriptId script) {
    turn.run_script(owner, script,
                    [&](const Action& action) { return perform(turn, action, owner); });
}

/// The real, if this script may treat it as one (CB-3).
Entity* find_as_real(const Turn& turn, EntityId id, EntityId owner) {
    const bool is_foreign = owner != no_entity && owner != id && id != turn.trusted_entity;
    return is_foreign && turn.settings().treats_others_as_ghosts ? nullptr : turn.find_real(id);
}

Refusal check_target(const Turn& turn, const Entity& entity, NodeId app) {
    const Cell& cell = *turn.find_cell(entity.space);
    if (app == turn.self()) {
        return "the real is on that CellApp";
    }
    if (!has_open_cell(cell, app, turn.settings())) {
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
        reposition(turn, entity, move.to);
    } else if (walk || has_room_for_controller(turn, entity)) {
        walk = Walk{move.to, move.speed};
    } else {
        return too_many_controllers;
    }
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Set& set) {
    if (is_on_base(turn.settings().spec_of(entity.id, set.property).domain)) {
        return "that property lives on the Base, and this script runs on a CellApp";
    }
    set_property(turn, entity, set.property, set.value);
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
    if (entity.phase == Entity::Phase::saving) {
        return "an entity cannot be destroyed in onWriteToDB";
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

Refusal act(Turn& turn, Entity& entity, const action::Save& /*save*/) {
    if (!entity.has_base()) {
        return "the entity has no Base";
    }
    save_real(turn, entity, turn.begin_save(entity.id, Save::Kind::by_real));
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Backup& /*backup*/) {
    back_up(turn, entity, Effort::work);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Board& order) {
    return board(turn, entity, order.vehicle);
}

Refusal act(Turn& turn, Entity& entity, const action::Alight& /*order*/) {
    if (!entity.is_riding()) {
        return "the entity is on no vehicle";
    }
    alight(turn, entity, "its script says so");
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::SetAoiRadius& set) {
    if (!entity.has_witness()) {
        return lacks_witness;
    }
    set_aoi_radius(turn, entity, set.radius);
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Withhold& rule) {
    return entity.has_witness() ? withhold(turn, entity, rule.other, rule.value) : lacks_witness;
}

Refusal act(Turn& turn, Entity& entity, const action::Pin& rule) {
    return entity.has_witness() ? pin(turn, entity, rule.other, rule.value) : lacks_witness;
}

// AOI-25
Refusal act(Turn& turn, Entity& entity, const action::MakeNoise& noise) {
    for (const auto& [id, listener] : turn.app.entities) {
        if (id != entity.id && listener.space == entity.space &&
            distance_between(entity.replica.position, listener.replica.position) < noise.range) {
            turn.notices.push_back({id, callback::on_noise, entity.id});
        }
    }
    return std::nullopt;
}

Refusal act(Turn& turn, Entity& entity, const action::Offload& order) {
    if (const Refusal refusal = check_target(turn, entity, order.to)) {
        return refusal;
    }
    if (!may_offload_to(turn.app, order.to, turn.settings())) {
        return "that CellApp is unreachable, or offloads are suspended for a death";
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

void run_callback(Turn& turn, EntityId id, std::string_view name, EntityId about) {
    if (turn.find_real(id) != nullptr || !turn.settings().enforces_ghost_decorators) {
        run_script(turn, id, turn.begin_callback(id, name, about));
    } else {
        turn.report({.event = Event::callback, .entity = id, .name = name, .other = about});
    }
}

void run_notices(Turn& turn) {
    while (!turn.notices.empty()) {
        for (const Turn::Notice& notice : std::exchange(turn.notices, {})) {
            if (turn.find(notice.entity) != nullptr) {
                run_callback(turn, notice.entity, notice.callback, notice.about);
            }
        }
    }
}

void run_ghost_callback(Turn& turn, EntityId id, std::string_view name) {
    run_script(turn, id, turn.begin_callback(id, name));
}

void run_method(Turn& turn, EntityId id, const MethodCall& call) {
    turn.report_call(Event::call_run, id, call);
    run_script(turn, id, call.script);
}

Refusal perform(Turn& turn, const Action& action, EntityId owner) {
    return std::visit(
        Overloaded{
            [&](const action::Call& call) {
                const bool holds_mailbox =
                    owner == no_entity && std::holds_alternative<NodeId>(call.from);
                return start_call(turn, call,
                                  holds_mailbox ? nullptr : find_as_real(turn, call.entity, owner));
            },
            [&](const auto& what) -> Refusal {
                if constexpr (requires(Entity& entity) { act(turn, entity, what); }) {
                    Entity* entity = find_as_real(turn, what.entity, owner);
                    return entity == nullptr ? Refusal(
                                                   "only a real can do that, and here the entity "
                                                   "is a ghost or absent")
                                             : act(turn, *entity, what);
                } else {
                    return "only a Base or a client can do that, and this script runs on a CellApp";
                }
            },
        },
        action);
}

}  // namespace ghostsim::bigworld
