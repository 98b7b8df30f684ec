// RW-13: what becomes of a message depends on its class, and on what is left of its entity.

#include <memory>

#include <ghostsim/model/kbengine/cell_app.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::kbengine {
namespace {

template <class... Kinds>
bool is_any_of(const Message& message) {
    return (std::holds_alternative<Kinds>(message.body) || ...);
}

std::uint64_t call_id_in(const Message& message) {
    const auto id_in = [](const auto& body) -> std::uint64_t {
        if constexpr (requires { body.call; }) {
            return body.call.id;
        } else {
            return 0;
        }
    };
    return std::visit(id_in, message.body);
}

}  // namespace

void CellTurn::dispatch(NodeId from, const Message& message) {
    const EntityId id = message.entity;
    Entity* entity = find(id);
    if (const auto* request = std::get_if<Request>(&message.body)) {
        on_request(from, id, *request);
    } else if (const auto* answer = std::get_if<Answer>(&message.body)) {
        answer->echo ? on_no(from, id, *answer) : on_ok(id, *answer);
    } else if (const auto* order = std::get_if<Restore>(&message.body)) {
        restore(id, *order);
    } else if (is_any_of<Over>(message)) {
        if (entity != nullptr) {
            entity->is_in_transit = false;
        }
    } else if (entity == nullptr) {
        without_entity(from, message);
    } else if (entity->is_real()) {
        handle(message, *entity);
    } else {
        on_ghost(from, message, *entity);
    }
}

void CellTurn::handle(const Message& message, const Entity& entity) {
    const EntityId id = message.entity;
    const Overloaded cases{
        [&](const RelayedCall& relay) {
            tell_base(id, relay.call.to == Party::base ? Body(kit::CallToBase{relay.call})
                                                       : kit::CallToClient{relay.call});
        },
        [&](const DestroyRequest&) { destroy(id); },
        [&](const BackupRequest&) {
            turn_.send(turn_.settings().front, id, Backup{std::make_shared<Avatar>(entity.avatar)},
                       message.effort);
        },
        [&](const kit::Steer& input) { steer(id, input); },
        [&](const auto& body) {
            if constexpr (requires { body.call; }) {
                run_call(id, body.call);
            }
        },
    };
    std::visit(cases, message.body);
}

void CellTurn::on_ghost(NodeId from, const Message& message, Entity& ghost) {
    if (is_any_of<kit::Steer>(message) || !turn_.keeps(Switch::ghost_forwards)) {
        discard(from, message);
    } else if (is_any_of<GhostCall, BackupRequest, RelayedCall>(message) &&
               !turn_.keeps(Switch::forward_every_class)) {
        handle(message, ghost);
    } else if (turn_.keeps(Switch::hold_until_answer)) {
        turn_.reach(Probe::held_for_answer);
        ghost.held.push_back(message);
    } else {
        forward(ghost.target, message);
    }
}

// RW-12
void CellTurn::without_entity(NodeId from, const Message& message) {
    const auto route = app_.routes.find(message.entity);
    const bool follows =
        is_any_of<ServerCall, GhostCall>(message) ||
        (!is_any_of<kit::Steer>(message) && turn_.keeps(Switch::forward_every_class));
    if (route == app_.routes.end()) {
        turn_.reach(Probe::met_no_route);
    }
    if (route == app_.routes.end() || !follows) {
        discard(from, message);
        return;
    }
    turn_.reach(Probe::followed_route);
    if (is_any_of<GhostCall>(message)) {
        turn_.reach(Probe::route_refreshed);
        turn_.arm(Timer::route, message.entity, turn_.duration(Option::route_lifetime));
    }
    forward(route->second, message);
}

// RW-11
void CellTurn::forward(NodeId to, const Message& message) {
    if (message.effort == kit::Effort::work) {
        turn_.report({.event = Event::forward,
                      .entity = message.entity,
                      .peer = to,
                      .name = message.name(),
                      .id = call_id_in(message)});
    }
    app_.unflushed.emplace_back(to, message);
    turn_.arm_periodic(Timer::ghost_flush, Duration(std::chrono::seconds(1)) /
                                               turn_.option(Option::ghost_update_hertz));
}

void CellTurn::discard(NodeId from, const Message& message) const {
    if (message.effort == kit::Effort::work) {
        turn_.report({.event = Event::discard,
                      .entity = message.entity,
                      .peer = from,
                      .name = message.name(),
                      .id = call_id_in(message)});
    }
}

}  // namespace ghostsim::kbengine
