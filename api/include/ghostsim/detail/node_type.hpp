#pragma once

#include <any>
#include <concepts>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include <ghostsim/context.hpp>
#include <ghostsim/detail/bytes.hpp>

// A user's node type as a table of functions, so that the simulator is compiled only once.

namespace ghostsim::api::detail {

/// Null if the node has no such handler.
template <class... Arguments>
using Hook = void (*)(std::any& node, Context& context, Arguments...);

struct Receiver {
    std::string_view message;
    Delivery delivery = Delivery::reliable;
    WriteAny write = nullptr;
    Hook<NodeId, EntityId, const std::any&> handle = nullptr;
};

struct NodeType {
    /// Empty for the CellApps.
    std::string name;
    std::any initial;
    WriteAny write = nullptr;
    std::vector<Receiver> receivers;
    std::tuple<Hook<const Offload&>, Hook<const Teleport&>, Hook<const Call&>, Hook<const Destroy&>,
               Hook<const Move&>, Hook<const Set&>>
        on_step;
    Hook<> on_start = nullptr;
    Hook<EntityId> on_change = nullptr;
    Hook<std::string_view, EntityId> on_timer = nullptr;
    Hook<NodeId> on_death = nullptr;
};

template <class Node, class Step>
concept Takes =
    requires(Node node, Context& context, const Step& step) { node.on_step(context, step); };

template <class Node, class Step>
void find_step(Hook<const Step&>& hook) {
    if constexpr (Takes<Node, Step>) {
        hook = [](std::any& node, Context& context, const Step& step) {
            std::any_cast<Node&>(node).on_step(context, step);
        };
    }
}

template <class Node, class Message>
Receiver receiver_of() {
    Receiver receiver{Message::name, Delivery::reliable, write_any<Message>,
                      [](std::any& node, Context& context, NodeId from, EntityId entity,
                         const std::any& message) {
                          std::any_cast<Node&>(node).on_message(
                              context, from, entity, std::any_cast<const Message&>(message));
                      }};
    if constexpr (requires { Message::delivery; }) {
        receiver.delivery = Message::delivery;
    }
    return receiver;
}

/// A handler is found by its name alone, so that one with the wrong parameters does not compile.
template <std::copyable Node, class... Messages>
NodeType node_type_of(std::string_view name) {
    NodeType type{
        std::string(name), Node{}, write_any<Node>, {receiver_of<Node, Messages>()...}, {}};
    std::apply([](auto&... hook) { (find_step<Node>(hook), ...); }, type.on_step);
    if constexpr (requires { &Node::on_start; }) {
        type.on_start = [](std::any& node, Context& context) {
            std::any_cast<Node&>(node).on_start(context);
        };
    }
    if constexpr (requires { &Node::on_change; }) {
        type.on_change = [](std::any& node, Context& context, EntityId entity) {
            std::any_cast<Node&>(node).on_change(context, entity);
        };
    }
    if constexpr (requires { &Node::on_timer; }) {
        type.on_timer = [](std::any& node, Context& context, std::string_view timer,
                           EntityId entity) {
            std::any_cast<Node&>(node).on_timer(context, timer, entity);
        };
    }
    if constexpr (requires { &Node::on_death; }) {
        type.on_death = [](std::any& node, Context& context, NodeId dead) {
            std::any_cast<Node&>(node).on_death(context, dead);
        };
    }
    return type;
}

}  // namespace ghostsim::api::detail
