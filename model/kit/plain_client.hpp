#pragma once

#include <string_view>
#include <variant>

#include <ghostsim/model/kit/host.hpp>
#include <ghostsim/model/kit/turn.hpp>

namespace ghostsim::kit {

/// The calls between a client, a Base and a cell.
struct ClientCall {
    static constexpr std::string_view name = "clientCall";
    Call call;
};
struct CallToClient {
    static constexpr std::string_view name = "callToClient";
    Call call;
};
struct CallToBase {
    static constexpr std::string_view name = "callToBase";
    Call call;
};
/// The player's entity has left its space, so the client drops all that it sees.
struct LeaveSpace {
    static constexpr std::string_view name = "onEntityLeaveSpace";
};

inline constexpr std::string_view direct_calls_only =
    "here no call is broadcast, or passed on by one half to the other";
inline constexpr std::string_view own_calls_only =
    "here a client can only call its own entity, and nothing is broadcast";

/// A client that sends input and calls, and runs calls. It keeps no view.
template <class Body>
struct PlainClient {
    EntityId player = no_entity;
    bool is_logged_in = false;

    Refusal perform(const Action& action, const Turn<Body>& turn) {
        const NodeId front = turn.settings().front;
        if (std::holds_alternative<action::Login>(action) && !std::exchange(is_logged_in, true)) {
            turn.report({.event = Event::client_login, .entity = player});
            return std::nullopt;
        }
        if (!is_logged_in) {
            return "the client is not logged in";
        }
        if (const auto* move = std::get_if<action::Move>(&action); move && move->entity == player) {
            const Steer input{++turn.stage().last_id, move->to, move->speed};
            turn.report({.event = Event::input_send, .entity = player, .id = input.id});
            turn.send(front, player, input);
            return std::nullopt;
        }
        const auto* call = std::get_if<action::Call>(&action);
        if (call == nullptr || call->entity != player || call->to > Party::base || call->via) {
            return call == nullptr ? no_such_step : own_calls_only;
        }
        const auto way = call->to == Party::cell ? route::client_to_cell : route::client_to_base;
        turn.send(front, player, ClientCall{turn.begin_call(*call, way, no_node, player)});
        return std::nullopt;
    }

    void on_message(NodeId /*from*/, const Message<Body>& message, const Turn<Body>& turn) {
        const auto* carrier = std::get_if<CallToClient>(&message.body);
        if (carrier == nullptr) {
            turn.report({.event = Event::view_reset, .entity = player});
        } else if (is_logged_in) {
            turn.run_call_on(*this, player, carrier->call);
        }
    }
};

}  // namespace ghostsim::kit
