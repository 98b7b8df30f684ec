#include <ghostsim/model/bigworld/cellapp/dispatch.hpp>
#include <ghostsim/model/bigworld/cellapp/forwarding.hpp>
#include <ghostsim/model/bigworld/cellapp/mourning.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Duration rotation_period = std::chrono::minutes(4);

void remember_route(Turn& turn, EntityId id, NodeId to) {
    turn.app.routes[id] = {to};
    turn.arm_periodic(Timer::route_rotation, rotation_period);
}

// The engine trusts the last ghost that it had, but lifespans can run out of order (BUF-11):
// 1. The real goes from A to B, and from B to C.
// 2. A ghost that A sent to B long ago is created and deleted there, and leaves the route "A".
// 3. A forwards to B, and B to A, until a route expires minutes later.
// FIX-14 follows the real's own departures instead, and each of those leads to a later one.
NodeId next_hop(const Turn& turn, EntityId id) {
    const Entity* ghost = turn.find(id);
    if (!turn.keeps(ghost != nullptr ? Switch::forward_from_ghost : Switch::remember_routes)) {
        return no_node;
    }
    turn.reach(ghost != nullptr ? Probe::forwarded_by_ghost : Probe::forwarded_by_route);
    const auto route = turn.app.routes.find(id);
    if (route != turn.app.routes.end() &&
        (ghost == nullptr || turn.keeps(Switch::route_by_departure))) {
        return route->second.to;
    }
    return ghost != nullptr ? ghost->real_address : no_node;
}

}  // namespace

void forward_to_real(Turn& turn, NodeId from, const Message& message) {
    const EntityId id = message.entity;
    if (turn.keeps(Switch::hold_calls_for_stored_onload) && turn.app.buffers.has_onload(id)) {
        turn.reach(Probe::call_waited_for_onload);
        turn.app.waiting_for_onload[id].push_back(message);
        return;
    }
    if (const NodeId to = next_hop(turn, id); to != no_node) {
        turn.report(Event::forward, message, to);
        turn.post(to, message);  // FWD-1
        return;
    }
    turn.report(Event::discard, message, from);
    if (const auto* create = message.body.get_if<CreateEntityNearEntity>()) {
        const Creation& creation = *create->creation;  // DISP-11
        turn.post(creation.base, {creation.entity, CreateEntityReply{creation.request, false}});
    }
}

void release_waiting_messages(Turn& turn, EntityId id) {
    if (const auto waiting = turn.app.waiting_for_onload.extract(id)) {
        for (const Message& message : waiting.mapped()) {
            dispatch_real_only(turn, turn.self(), message);
        }
    }
}

// FWD-2
void note_record_added(Turn& turn, EntityId id) {
    if (!turn.keeps(Switch::route_by_departure)) {
        turn.app.routes.erase(id);
    }
}

// FWD-2
void note_ghost_destroyed(Turn& turn, const Entity& ghost) {
    if (!turn.keeps(Switch::route_by_departure)) {
        remember_route(turn, ghost.id, ghost.real_address);
    }
}

void note_real_arrived(Turn& turn, EntityId id) {
    turn.app.routes.erase(id);
    turn.app.departures.erase(id);
    turn.app.teleports.erase(id);
}

void note_real_left(Turn& turn, EntityId id, NodeId destination) {
    if (turn.keeps(Switch::route_by_departure)) {
        remember_route(turn, id, destination);
    }
}

// FIX-12. The source's ghost sends calls after the traveller until the bounce is back.
void note_bounce(Turn& turn, EntityId id, NodeId source) {
    if (turn.keeps(Switch::route_back_after_bounce)) {
        remember_route(turn, id, source);
    }
}

void forget_route(Turn& turn, EntityId id) {
    turn.app.routes.erase(id);
    turn.report({.event = Event::route_expire, .entity = id});
}

// DEATH-14, DEATH-15
void forget_routes_to(Turn& turn, NodeId dead) {
    for (const auto& [id, route] : std::map(turn.app.routes)) {
        if (route.to != dead) {
            continue;
        }
        if (const auto teleport = turn.app.teleports.find(id);
            teleport != turn.app.teleports.end() && turn.find(id) == nullptr) {
            request_emergency(turn, id, teleport->second.base, teleport->second.space, {dead});
        }
        forget_route(turn, id);
    }
}

// FWD-3
void rotate_routes(Turn& turn) {
    auto& routes = turn.app.routes;
    for (auto route = routes.begin(); route != routes.end();) {
        if (std::exchange(route->second.is_old, true)) {
            turn.report({.event = Event::route_expire, .entity = route->first});
            route = routes.erase(route);
        } else {
            ++route;
        }
    }
    if (!routes.empty()) {
        turn.arm_periodic(Timer::route_rotation, rotation_period);
    }
}

}  // namespace ghostsim::bigworld
