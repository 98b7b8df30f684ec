#include <memory>
#include <utility>

#include <ghostsim/model/kbengine/cell_app.hpp>

namespace ghostsim::kbengine {

// RW-1, RW-2
Refusal CellTurn::teleport(const action::Teleport& order) {
    const EntityId id = order.entity;
    if (find_real(id) == nullptr) {
        return kit::not_real_here;
    }
    const NodeId target = target_of(order);
    if (target == turn_.self()) {
        teleport_locally(order);
        return std::nullopt;
    }
    if (turn_.is_closed(target)) {
        return "there is no channel to that CellApp";
    }
    // RW-17
    if (find(id)->is_in_transit) {
        turn_.report({.event = Event::script_error, .entity = id, .name = "it is in transit"});
        run_callback(id, kit::callback::on_teleport_failure);
        if (turn_.keeps(Switch::refuse_in_transit) || find_real(id) == nullptr) {
            return std::nullopt;
        }
    }
    Entity& entity = *find(id);
    tell_base(id, Start{});
    const Request request{order.near, order.to, std::make_shared<Avatar>(entity.avatar),
                          ++entity.attempt};
    kit::report_loss(turn_, id, entity.avatar, cause::teleport, target, request.size());
    entity.target = app_.routes[id] = target;
    turn_.arm(Timer::route, id, turn_.duration(Option::route_lifetime));
    turn_.send(target, id, request);
    return std::nullopt;
}

void CellTurn::on_request(NodeId source, EntityId id, const Request& request) {
    const Avatar* near = find_real(request.near);
    if (near == nullptr) {
        turn_.reach(Probe::refused);
        turn_.send(source, id, Answer{request.attempt, request.snapshot});  // RW-4
        return;
    }
    const Entity* old = find(id);
    if (old != nullptr && !old->is_real()) {
        turn_.reach(Probe::request_met_ghost);
    }
    if (old == nullptr || (!old->is_real() && turn_.keeps(Switch::number_attempts))) {
        arrive(source, id, request, *near);
        return;
    }
    // RW-19: the new object is not registered, so nothing can reach it.
    announce_arrival(id);
    turn_.send(source, id, Answer{request.attempt});
}

// RW-5
void CellTurn::arrive(NodeId source, EntityId id, const Request& request, const Avatar& near) {
    Entity& entity = app_.entities[id];
    const std::vector<Message> held = std::move(entity.held);
    entity = {*request.snapshot, no_node, turn_.settings().spec_of(id).has_base, request.attempt};
    drop_outdated_route(id);
    kit::report_gain(turn_, id, entity.avatar, cause::teleport, source);
    kit::land(turn_, id, entity.avatar, near.space, request.to.value_or(near.at));
    announce_arrival(id);
    if (turn_.keeps(Switch::ok_before_scripts)) {
        turn_.send(source, id, Answer{request.attempt});
    }
    run_callback(id, kit::callback::on_teleport_success);
    if (!turn_.keeps(Switch::ok_before_scripts)) {
        turn_.send(source, id, Answer{request.attempt});
    }
    for (const Message& message : held) {
        dispatch(turn_.self(), message);
    }
}

void CellTurn::announce_arrival(EntityId id) const {
    tell_base(id, End{});
    if (turn_.settings().spec_of(id).has_client()) {
        tell_base(id, kit::LeaveSpace{});
    }
    tell_base(id, Space{});
}

// RW-6
void CellTurn::on_ok(EntityId id, const Answer& answer) {
    const Entity* entity = find(id);
    if (entity == nullptr ||
        (turn_.keeps(Switch::number_attempts) && entity->attempt != answer.attempt)) {
        return;
    }
    for (const Message& message : entity->held) {
        forward(entity->target, message);
    }
    if (entity->is_real()) {
        kit::report_loss(turn_, id, entity->avatar, "deleted");
    } else {
        kit::report_copy_deleted(turn_, id);
    }
    app_.entities.erase(id);
    if (!turn_.keeps(Switch::route_outlives_ghost)) {
        drop_route(id);
    }
}

// RW-15, RW-16
void CellTurn::on_no(NodeId target, EntityId id, const Answer& answer) {
    Entity* entity = find(id);
    if (entity == nullptr || entity->is_real()) {
        return;
    }
    entity->avatar = *answer.echo;
    entity->target = no_node;
    drop_outdated_route(id);
    kit::report_gain(turn_, id, entity->avatar, cause::bounce, target);
    if (turn_.keeps(Switch::end_after_refusal)) {
        entity->is_in_transit = turn_.settings().spec_of(id).has_base;
        tell_base(id, End{});
    }
    const std::vector<Message> held = std::exchange(entity->held, {});
    if (contains(app_.gone_spaces, entity->avatar.space)) {
        destroy(id);  // RW-24
    } else {
        run_callback(id, kit::callback::on_teleport_failure);
    }
    for (const Message& message : held) {
        dispatch(turn_.self(), message);
    }
}

void CellTurn::drop_route(EntityId id) {
    app_.routes.erase(id);
    turn_.cancel(Timer::route, id);
}

// RW-25: every route then leads to a later host, so none can form a circle.
void CellTurn::drop_outdated_route(EntityId id) {
    if (turn_.keeps(Switch::arrival_clears_route)) {
        drop_route(id);
    }
}

}  // namespace ghostsim::kbengine
