#include <optional>
#include <string_view>
#include <variant>

#include <ghostsim/model/bigworld/baseapp/base_scripts.hpp>
#include <ghostsim/model/bigworld/baseapp/cell_entity.hpp>
#include <ghostsim/model/bigworld/baseapp/persistence.hpp>
#include <ghostsim/model/bigworld/baseapp/proxy.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

void run_script(const BaseTurn& turn, ScriptId script) {
    turn.run_script(turn.id, script,
                    [&](const Action& action) { return perform_on_base(turn.app, action, turn); });
}

bool can_call_cell(const Base& base) {
    return !base.is_destroy_pending && (base.has_cell() || base.is_get_pending);
}

Route route_to_cell(Party to) {
    if (to == Party::cell) {
        return Route::base_to_cell;
    }
    return to == Party::base ? Route::via_cell : Route::via_to_client;
}

// What a Base can do, one overload for each action.

// BASE-8
Refusal act(const BaseTurn& turn, const action::Call& call) {
    if (call.via == Party::cell || call.to == Party::cell || is_broadcast(call.to)) {
        if (!can_call_cell(turn.base)) {
            return "the Base has no cell entity, or has asked to destroy it";
        }
        post_to_cell(
            turn, carrier_of(turn.id, turn.begin_call(call, route_to_cell(call.to)), Party::cell));
        return std::nullopt;
    }
    if (call.to == Party::client && !turn.base.proxy.is_attached) {
        return "the Base has no client";
    }
    receive_call(
        turn, turn.begin_call(call, call.to == Party::base ? Route::local : Route::base_to_client));
    return std::nullopt;
}

// BASE-15
Refusal act(const BaseTurn& turn, const action::Set& set) {
    Property* property = find_by(turn.base.properties, &Property::id, set.property);
    if (property == nullptr) {
        return "only a real can do that, and this script runs on a Base";
    }
    *property = turn.begin_change(turn.id, set.property, set.value);
    return std::nullopt;
}

Refusal act(const BaseTurn& turn, const action::Teleport& teleport) {
    return teleport_cell_entity(turn, teleport);
}

Refusal act(const BaseTurn& turn, const action::CreateCellEntity& create) {
    return create_cell_entity(turn, create);
}

Refusal act(const BaseTurn& turn, const action::DestroyCellEntity& /*destroy*/) {
    return destroy_cell_entity(turn);
}

Refusal act(const BaseTurn& turn, const action::Save& /*save*/) {
    save(turn, Save::Kind::asked);
    return std::nullopt;
}

Refusal act(const BaseTurn& turn, const action::DestroyBase& /*destroy*/) {
    return destroy_base(turn);
}

}  // namespace

void run_callback(const BaseTurn& turn, std::string_view name) {
    run_script(turn, turn.begin_callback(turn.id, name));
}

void receive_call(const BaseTurn& turn, const MethodCall& call) {
    if (call.to == Party::base) {
        turn.report_call(Event::call_run, turn.id, call);
        run_script(turn, call.script);
    } else if (call.to == Party::client && turn.base.proxy.is_attached) {
        turn.base.proxy.client->add(carrier_of(turn.id, call, Party::client), turn);
    } else if (call.to != Party::client && can_call_cell(turn.base)) {
        post_to_cell(turn, carrier_of(turn.id, call, Party::cell));
    } else {
        turn.report(Event::discard, carrier_of(turn.id, call, Party::base), no_node);
    }
}

Refusal perform_on_base(BaseApp& app, const Action& action, const Context& context) {
    return std::visit(
        [&](const auto& what) -> Refusal {
            if constexpr (requires(const BaseTurn& turn) { act(turn, what); }) {
                const std::optional<Base>& base = app.bases[index_of(what.entity)];
                if (!base || !base->exists()) {
                    return "the entity has no Base";
                }
                return act(BaseTurn(app, what.entity, context), what);
            } else {
                return "only a real or a client can do that, and this script runs on a Base";
            }
        },
        action);
}

}  // namespace ghostsim::bigworld
