#include <memory>
#include <utility>

#include <ghostsim/model/kbengine/base_app.hpp>
#include <ghostsim/model/overloaded.hpp>

namespace ghostsim::kbengine {
namespace {

void rebind(Base& base, EntityId id, NodeId cell, const Turn& turn) {
    if (std::exchange(base.binding, cell) != cell) {
        turn.report({.event = Event::base_route, .entity = id, .peer = cell});
    }
}

// RW-7
void finish(Base& base, EntityId id, NodeId cell, const Turn& turn) {
    turn.send(cell, id, Over{});
    if (base.binding != no_node) {
        rebind(base, id, cell, turn);
    }
}

// RW-8
void drain(Base& base, EntityId id, const Turn& turn) {
    turn.cancel(Timer::buffer, id);
    const std::optional<std::vector<Body>> buffer = std::exchange(base.buffer, std::nullopt);
    if (!buffer) {
        return;
    }
    for (const Body& body : *buffer) {
        turn.send(turn.settings().clients[index_of(id)], id, body);
    }
    finish(base, id, base.next_binding, turn);
}

void on_start(Base& base, EntityId id, const Turn& turn) {
    if (std::exchange(base.has_stop, false)) {
        drain(base, id, turn);
    } else {
        base.has_start = true;
    }
}

void on_end(Base& base, EntityId id, NodeId cell, const Turn& turn) {
    if (std::exchange(base.has_start, false) || !turn.keeps(Switch::pair_start_and_end)) {
        finish(base, id, cell, turn);
    } else if (base.buffer) {
        turn.report({.event = Event::assertion,
                     .entity = id,
                     .name = "RW-8: no End comes while another waits for its Start"});
    } else {
        turn.reach(Probe::end_before_start);
        base.has_stop = true;
        base.next_binding = cell;
        base.buffer.emplace();
        turn.arm(Timer::buffer, id, turn.duration(Option::buffer_timeout));
    }
}

// RW-9
void send_to_client(Base& base, const Message& message, const Turn& turn) {
    if (base.buffer) {
        turn.reach(Probe::output_buffered);
        base.buffer->push_back(message.body);
    } else {
        turn.send(turn.settings().clients[index_of(message.entity)], message.entity, message.body);
    }
}

// RW-10
void send_to_cell(const Base& base, const Message& message, const Turn& turn) {
    if (base.binding == no_node) {
        turn.report({.event = Event::discard, .entity = message.entity, .name = message.name()});
    } else {
        turn.send(base.binding, message.entity, message.body, message.effort);
    }
}

Refusal call_from_base(BaseApp& app, const Base& base, const action::Call& call, const Turn& turn) {
    const EntityId id = call.entity;
    if (is_broadcast(call.to)) {
        return "nothing is broadcast here";
    }
    if (base.binding == no_node && (call.to == Party::cell || call.via == Party::cell)) {
        return "the Base has no cell entity";
    }
    if (call.via == Party::cell) {
        const auto way = call.to == Party::base ? route::via_cell : route::via_to_client;
        turn.send(base.binding, id, RelayedCall{turn.begin_call(call, way, base.binding)});
    } else if (call.to == Party::cell) {
        turn.send(base.binding, id, ServerCall{turn.begin_call(call, route::base_to_cell)});
    } else if (call.to == Party::base) {
        turn.run_call_on(app, id, turn.begin_call(call, route::local));
    } else {
        turn.send(turn.settings().clients[index_of(id)], id,
                  kit::CallToClient{turn.begin_call(call, route::base_to_client)});
    }
    return std::nullopt;
}

}  // namespace

void BaseApp::create_entities(const Turn& turn) {
    for (std::size_t index = 0; index < turn.world().entities.size(); ++index) {
        const auto id = id_at<EntityId>(index);
        const EntitySpec& spec = turn.settings().spec_of(id);
        if (!spec.has_base) {
            continue;
        }
        bases[id].backup = std::make_shared<Avatar>(kit::first_avatar(spec));
        if (spec.starts_with_cell) {
            turn.report({.event = Event::base_create, .entity = id, .space = spec.space});
            rebind(bases[id], id, turn.settings().first_hosts[index], turn);
        }
    }
    if (turn.is_on(Option::backup_period)) {
        turn.arm_periodic(Timer::backup, turn.period(Option::backup_period));
    }
}

void BaseApp::on_message(NodeId from, const Message& message, const Turn& turn) {
    const EntityId id = message.entity;
    Base& base = bases.at(id);
    const Overloaded cases{
        [&](const Start&) { on_start(base, id, turn); },
        [&](const End&) { on_end(base, id, from, turn); },
        [&](const Backup& backup) { base.backup = backup.data; },
        [&](const LoseCell&) {
            rebind(base, id, no_node, turn);
            turn.run_script_on(*this, id, turn.begin_callback(id, kit::callback::on_lose_cell));
        },
        [&](const kit::CallToBase& carrier) { turn.run_call_on(*this, id, carrier.call); },
        [&](const kit::ClientCall& carrier) {
            carrier.call.to == Party::base ? turn.run_call_on(*this, id, carrier.call)
                                           : send_to_cell(base, message, turn);
        },
        [&](const kit::Steer&) { send_to_cell(base, message, turn); },
        [&](const kit::CallToClient&) { send_to_client(base, message, turn); },
        [&](const kit::LeaveSpace&) { send_to_client(base, message, turn); },
        [](const auto&) {},
    };
    std::visit(cases, message.body);
}

void BaseApp::on_timer(sim::TimerId timer, const Turn& turn) {
    if (is(timer, Timer::buffer)) {
        drain(bases.at(EntityId{timer.key}), EntityId{timer.key}, turn);
        return;
    }
    turn.arm_periodic(Timer::backup, turn.period(Option::backup_period));
    for (const auto& [id, base] : bases) {
        if (base.binding != no_node) {
            turn.send(base.binding, id, BackupRequest{}, kit::Effort::housekeeping);
        }
    }
}

// RW-20
void BaseApp::on_channel_closed(NodeId dead, const Turn& turn) {
    turn.report({.event = Event::death_declare, .peer = dead, .name = reason::daemon});
    turn.close(dead);
    const std::vector<NodeId>& apps = turn.world().apps;
    const auto heir = std::ranges::find_if(apps, [&](NodeId app) { return !turn.is_closed(app); });
    for (auto& [id, base] : bases) {
        if (base.binding == dead && heir != apps.end()) {
            turn.report({.event = Event::base_reset, .entity = id, .name = reason::restore});
            rebind(base, id, *heir, turn);
            turn.send(*heir, id, Restore{base.backup});
        }
    }
}

Refusal BaseApp::perform(const Action& action, const Turn& turn) {
    const auto ask_cell = [&](EntityId id, Body request) -> Refusal {
        if (bases.at(id).binding == no_node) {
            return "the Base has no cell entity";
        }
        if (std::holds_alternative<DestroyRequest>(request)) {
            turn.report({.event = Event::base_doom, .entity = id});
        }
        turn.send(bases.at(id).binding, id, std::move(request));
        return std::nullopt;
    };
    const Overloaded cases{
        [&](const action::Call& call) -> Refusal {
            return bases.contains(call.entity)
                       ? call_from_base(*this, bases.at(call.entity), call, turn)
                       : "the entity has no Base";
        },
        [&](const action::DestroyCellEntity& order) {
            return ask_cell(order.entity, DestroyRequest{});
        },
        [&](const action::Backup& order) { return ask_cell(order.entity, BackupRequest{}); },
        [](const auto&) { return Refusal("a Base cannot do that"); },
    };
    return std::visit(cases, action);
}

void BaseApp::describe(std::vector<EntityView>& views, NodeId /*self*/) const {
    for (const auto& [id, base] : bases) {
        views[index_of(id)].base_route = base.binding;
    }
}

}  // namespace ghostsim::kbengine
