#include <algorithm>

#include <ghostsim/model/epoch/cell_app.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::epoch {

void CellApp::create_entities(const Turn& turn) {
    for (const EntityId id : turn.settings().first_reals_on(turn.self())) {
        entities[id].passenger.avatar = kit::first_avatar(turn.settings().spec_of(id));
        kit::report_gain(turn, id, entities[id].passenger.avatar, cause::create);
    }
    CellTurn(*this, turn).tidy_up();
}

void CellApp::on_message(NodeId from, const Message& message, const Turn& turn) {
    CellTurn cell(*this, turn);
    cell.dispatch(from, message);
    cell.tidy_up();
}

void CellApp::on_timer(sim::TimerId timer, const Turn& turn) {
    CellTurn cell(*this, turn);
    cell.on_timer(timer);
    cell.tidy_up();
}

Refusal CellApp::perform(const Action& action, const Turn& turn) {
    CellTurn cell(*this, turn);
    const Refusal refusal = cell.perform(action);
    cell.tidy_up();
    return refusal;
}

void CellTurn::dispatch(NodeId from, const Message& message) {
    const EntityId id = message.entity;
    const Overloaded cases{
        [&](const Transfer& transfer) { on_transfer(from, id, transfer); },
        [&](const Commit& answer) {
            if (Entity* copy = attempt_of(id, answer.epoch)) {
                clean_up(id, *copy);
            }
        },
        [&](const Refuse& answer) {
            if (Entity* copy = attempt_of(id, answer.epoch)) {
                resume(id, *copy);
            }
        },
        [&](const Rebind& news) { app_.addresses[id].follow(news, turn_); },
        [&](const Mail& mail) { receive(id, mail); },
        [&](const Bounce& bounce) { forward(turn_.settings().front, id, bounce.mail); },
        [&](const kit::MapUpdate& update) {
            app_.territory.adopt(update.map, turn_);
            std::ranges::for_each(reals(), [&](EntityId real) { on_changed(real); });
        },
        [](const auto&) {},
    };
    std::visit(cases, message.body);
}

void CellTurn::on_timer(sim::TimerId timer) {
    const EntityId id{timer.key};
    if (is(timer, Timer::route)) {
        on_route_expired(id);
    } else if (is(timer, Timer::reply)) {
        on_reply(timer.key);
    } else if (is(timer, Timer::retry)) {
        on_changed(id);
    } else if (is(timer, Timer::transfer)) {
        send_transfer(id, app_.unsent.extract(id).mapped());
    } else {
        tick();
    }
}

void CellTurn::tidy_up() {
    app_.territory.delete_emptied(
        [&](SpaceId space) {
            return std::ranges::any_of(app_.entities, [&](const auto& entry) {
                return entry.second.passenger.avatar.space == space;
            });
        },
        turn_);
    const auto count = static_cast<std::uint32_t>(app_.entities.size());
    if (turn_.is_on(Option::should_balance) && std::exchange(app_.reported_load, count) != count) {
        turn_.send(turn_.settings().node(manager_name), no_entity,
                   kit::load_of(app_.entities,
                                [](const Entity& entity) { return entity.passenger.avatar.space; }),
                   kit::Effort::housekeeping);
    }
}

Refusal CellTurn::perform_own(const Action& action) {
    const Overloaded cases{
        [&](const action::Call& order) { return call(order); },
        [&](const action::Teleport& order) { return teleport(order); },
        [&](const action::Offload& order) {
            return migrate(order.entity, order.to, reason::asked);
        },
        [&](const action::Request& order) { return request(order); },
        [&](const action::Destroy& order) { return destroy(order.entity); },
        [](const auto&) { return Refusal(kit::no_such_step); },
    };
    return std::visit(cases, action);
}

Refusal CellTurn::call(const action::Call& call) {
    const EntityId id = call.entity;
    const NodeId base = turn_.settings().front;
    if (is_broadcast(call.to) || call.via) {
        return kit::direct_calls_only;
    }
    if (call.to == Party::base) {
        turn_.send(base, id, kit::CallToBase{turn_.begin_call(call, route::app_to_base)});
        return std::nullopt;
    }
    if (call.to == Party::client) {
        turn_.send(base, id, kit::CallToClient{turn_.begin_call(call, route::via_to_client)});
        return std::nullopt;
    }
    Address& address =
        app_.addresses.try_emplace(id, Address{turn_.settings().first_hosts[index_of(id)]})
            .first->second;
    const NodeId to = find(id) == nullptr ? address.host : turn_.self();
    if (to == no_node) {
        return "that CellApp has heard that the entity was destroyed";
    }
    const Mail mail{turn_.self(), ++address.sent, turn_.begin_call(call, route::app_to_cell, to)};
    if (to == turn_.self()) {
        receive(id, mail);
    } else {
        turn_.send(to, id, mail);
    }
    return std::nullopt;
}

Refusal CellTurn::request(const action::Request& order) {
    if (find_real(order.entity) == nullptr) {
        return kit::not_real_here;
    }
    const std::uint64_t id = ++turn_.stage().last_id;
    app_.requests[id] = {order.entity, find(order.entity)->epoch};
    turn_.report({.event = Event::request_send, .entity = order.entity, .id = id});
    turn_.arm(Timer::reply, id, order.takes);
    return std::nullopt;
}

// RW-34
void CellTurn::on_reply(std::uint64_t request) {
    const auto [id, epoch] = app_.requests.extract(request).mapped();
    const bool is_real = find_real(id) != nullptr;
    const bool is_late = is_real && find(id)->epoch != epoch;
    if (is_late) {
        turn_.reach(Probe::late_reply);
    }
    if (!is_real || (is_late && turn_.keeps(Switch::epoch_on_callbacks))) {
        turn_.report({.event = Event::discard, .entity = id, .name = "reply", .id = request});
        return;
    }
    turn_.report({.event = Event::request_reply, .entity = id, .id = request});
    run_callback(id, epoch::on_reply);
}

Refusal CellTurn::destroy(EntityId id) {
    if (find_real(id) == nullptr) {
        return kit::not_real_here;
    }
    const Passenger passenger = std::move(app_.entities.extract(id).mapped().passenger);
    kit::report_loss(turn_, id, passenger.avatar, cause::destroy);
    drop_route(id);
    announce(id, passenger, {no_node, passenger.last_attempt + 1});
    return std::nullopt;
}

}  // namespace ghostsim::epoch
