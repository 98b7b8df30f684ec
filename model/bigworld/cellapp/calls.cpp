#include <optional>
#include <utility>

#include <ghostsim/model/bigworld/cellapp/base_channel.hpp>
#include <ghostsim/model/bigworld/cellapp/calls.hpp>
#include <ghostsim/model/bigworld/cellapp/history.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>
#include <ghostsim/model/bigworld/cellapp/scripts.hpp>

namespace ghostsim::bigworld {
namespace {

Refusal call_through_base(Turn& turn, const action::Call& call) {
    if (!turn.settings().spec_of(call.entity).has_base) {
        return "the entity has no Base";
    }
    Entity* entity = turn.find_real(call.entity);
    Route route = entity != nullptr ? Route::cell_to_base : Route::app_to_base;
    if (call.to != Party::base) {
        route = call.to == Party::cell ? Route::via_base : Route::via_to_client;
    }
    Message message = carrier_of(call.entity, turn.begin_call(call, route), Party::base);
    if (entity != nullptr) {
        post_to_base(turn, *entity, std::move(message));
    } else {
        turn.post(turn.app.base_homes[index_of(call.entity)], std::move(message));
    }
    return std::nullopt;
}

Route route_through_cell(Party to, bool is_local) {
    switch (to) {
        case Party::cell:
            return is_local ? Route::local : Route::mailbox;
        case Party::base:
            return Route::via_cell;
        case Party::client:
            return is_local ? Route::cell_to_client : Route::via_to_client;
        default:
            return is_local ? Route::broadcast : Route::via_to_client;
    }
}

// ST-6
Refusal call_by_mailbox(Turn& turn, const action::Call& call) {
    const Entity* copy = turn.find(call.entity);
    const bool has_ghost = copy != nullptr && !copy->real;
    const NodeId address =
        has_ghost ? copy->real_address : turn.stage().hosts[index_of(call.entity)];
    if (address == no_node) {
        return "the entity has never had a real, so there is no mailbox to it";
    }
    const MethodCall method = turn.begin_call(call, route_through_cell(call.to, false),
                                              has_ghost ? copy->replica.version : no_version);
    turn.post(address, carrier_of(call.entity, method, Party::cell));
    return std::nullopt;
}

// AOI-10. One that was passed on is the real's own call from here, so that ids rise with events.
void broadcast(Turn& turn, Entity& entity, MethodCall call) {
    if (std::exchange(call.route, Route::broadcast) != Route::broadcast) {
        call.id = ++turn.stage().last_call_id;
        turn.report_call(Event::call_send, entity.id, call);
    }
    add_history_event(turn, entity, call);
    if (call.to == Party::all_clients) {
        send_at_once(turn, entity, carrier_of(entity.id, call, Party::client));
    }
}

// BASE-11
bool admits_caller(const Turn& turn, const Entity& entity, const MethodCall& call) {
    return call.caller == no_entity || call.caller == entity.id ||
           !turn.keeps(Switch::test_own_client) ||
           turn.settings().spec_of(entity.id, turn.name_of(call)).exposure != Exposure::own_client;
}

}  // namespace

Refusal start_call(Turn& turn, const action::Call& call, Entity* as_real) {
    if (call.via.value_or(call.to) == Party::base) {
        return call_through_base(turn, call);
    }
    if (as_real == nullptr) {
        return call_by_mailbox(turn, call);
    }
    if (call.to == Party::client && !as_real->has_witness()) {
        return "the entity has no Witness, so no client to call";
    }
    receive_call(turn, *as_real, turn.begin_call(call, route_through_cell(call.to, true)));
    return std::nullopt;
}

void receive_call(Turn& turn, Entity& entity, const MethodCall& call) {
    if (call.to == Party::base) {
        post_to_base(turn, entity, carrier_of(entity.id, call, Party::base));
    } else if (call.to == Party::client) {
        send_at_once(turn, entity, carrier_of(entity.id, call, Party::client));
    } else if (is_broadcast(call.to)) {
        broadcast(turn, entity, call);
    } else if (admits_caller(turn, entity, call)) {
        run_method(turn, entity.id, call);
    } else {
        turn.report_call(Event::call_refuse, entity.id, call);
    }
}

}  // namespace ghostsim::bigworld
