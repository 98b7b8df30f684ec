#include <ghostsim/model/kbengine/cell_app.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::kbengine {

void CellApp::start(const Turn& turn) {
    for (std::size_t index = 0; index < turn.world().spaces.size(); ++index) {
        const CellSpec* cell =
            find_by(turn.world().spaces[index].cells, &CellSpec::app, turn.self());
        if (cell == nullptr) {
            continue;
        }
        turn.report({.event = Event::cell_add, .space = id_at<SpaceId>(index)});
        if (turn.reports_scenery()) {
            Fact scenery{.event = Event::cell_area, .space = id_at<SpaceId>(index)};
            scenery.set_rect(cell->rect);
            turn.report(scenery);
        }
    }
}

void CellApp::create_entities(const Turn& turn) {
    for (const EntityId id : turn.settings().first_reals_on(turn.self())) {
        entities[id].avatar = kit::first_avatar(turn.settings().spec_of(id));
        kit::report_gain(turn, id, entities[id].avatar, cause::create);
    }
}

void CellApp::on_message(NodeId from, const Message& message, const Turn& turn) {
    CellTurn(*this, turn).dispatch(from, message);
}

void CellApp::on_timer(sim::TimerId timer, const Turn& turn) {
    if (is(timer, Timer::route)) {
        routes.erase(EntityId{timer.key});
        turn.report({.event = Event::route_expire, .entity = EntityId{timer.key}});
    } else if (is(timer, Timer::ghost_flush)) {
        flush(turn);
    } else {
        CellTurn(*this, turn).tick();
    }
}

// RW-11
void CellApp::flush(const Turn& turn) {
    turn.cancel(Timer::ghost_flush, 0);
    for (auto& [to, message] : std::exchange(unflushed, {})) {
        turn.send(to, message.entity, std::move(message.body), message.effort);
    }
}

Refusal CellApp::perform(const Action& action, const Turn& turn) {
    return CellTurn(*this, turn).perform(action);
}

// RW-1
void CellTurn::tell_base(EntityId id, Body body) const {
    if (turn_.settings().spec_of(id).has_base) {
        turn_.send(turn_.settings().front, id, std::move(body));
    }
}

Refusal CellTurn::perform_own(const Action& action) {
    const Overloaded cases{
        [&](const action::Call& order) { return call(order); },
        [&](const action::Teleport& order) { return teleport(order); },
        [&](const action::Destroy& order) -> Refusal {
            if (find_real(order.entity) == nullptr) {
                return kit::not_real_here;
            }
            destroy(order.entity);
            return std::nullopt;
        },
        [&](const action::ShutDownSpace& order) {
            shut_down(order.space);
            return Refusal();
        },
        [](const auto&) { return Refusal(kit::no_such_step); },
    };
    return std::visit(cases, action);
}

Refusal CellTurn::call(const action::Call& call) {
    const EntityId id = call.entity;
    const Entity* entity = find(id);
    const bool is_local = entity != nullptr && entity->is_real();
    // RW-14
    const NodeId address =
        entity == nullptr ? turn_.settings().first_hosts[index_of(id)] : entity->target;
    if (is_broadcast(call.to) || call.via == Party::base) {
        return "a CellApp can neither broadcast here, nor call by way of the Base";
    }
    if (call.to == Party::cell && is_local) {
        run_call(id, turn_.begin_call(call, route::local));
    } else if (call.to == Party::cell) {
        const kit::Call begun = turn_.begin_call(call, route::app_to_cell, address);
        if (entity != nullptr && turn_.keeps(Switch::hold_until_answer)) {
            dispatch(turn_.self(), {id, GhostCall{begun}});
        } else {
            turn_.send(address, id, entity == nullptr ? Body(ServerCall{begun}) : GhostCall{begun});
        }
    } else if (call.via && !is_local) {
        const auto way = call.to == Party::base ? route::via_cell : route::via_to_client;
        turn_.send(address, id, RelayedCall{turn_.begin_call(call, way, address)});
    } else if (call.to == Party::base) {
        tell_base(id, kit::CallToBase{turn_.begin_call(call, route::app_to_base)});
    } else {
        tell_base(id, kit::CallToClient{turn_.begin_call(call, route::via_to_client)});
    }
    return std::nullopt;
}

void CellTurn::destroy(EntityId id) {
    kit::report_loss(turn_, id, app_.entities.at(id).avatar, cause::destroy);
    app_.entities.erase(id);
    tell_base(id, LoseCell{});
}

void CellTurn::shut_down(SpaceId space) {
    insert_sorted(app_.gone_spaces, space);
    for (const EntityId id : reals()) {
        if (find_real(id)->space == space) {
            destroy(id);
        }
    }
    std::erase_if(app_.entities, [&](const auto& entry) {
        if (entry.second.avatar.space != space) {
            return false;
        }
        turn_.reach(Probe::space_gone_under_ghost);
        if (turn_.keeps(Switch::ghost_outlives_space)) {
            return false;
        }
        kit::report_copy_deleted(turn_, entry.first);
        return true;
    });
}

// RW-20
void CellTurn::restore(EntityId id, const Restore& order) {
    Avatar& avatar = (app_.entities[id] = {*order.data}).avatar;
    avatar.timers.clear();
    drop_outdated_route(id);
    kit::report_gain(turn_, id, avatar, cause::restore);
    kit::renew_properties(turn_, id, avatar);
    run_callback(id, kit::callback::on_restore);
}

}  // namespace ghostsim::kbengine
