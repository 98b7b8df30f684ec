#include <algorithm>

#include <ghostsim/model/bigworld/context.hpp>

namespace ghostsim::bigworld {
namespace {

/// In the order of Route.
constexpr std::array route_names{route::base_to_cell, route::cell_to_base, route::app_to_base,
                                 route::mailbox, route::local};

sim::TimerId id_of(Timer timer) {
    return {.kind = static_cast<std::uint32_t>(timer)};
}

Fact fact_about(Event event, const Message& message, NodeId peer) {
    return {.event = event,
            .entity = message.entity,
            .space = message.space,
            .peer = peer,
            .name = message.name(),
            .id = message.tag.value.id};
}

}  // namespace

std::vector<NodeId> Context::by_address(std::vector<NodeId> nodes) const {
    if (const std::vector<NodeId>& order = surroundings_->address_order; !order.empty()) {
        std::ranges::sort(nodes, {}, [&](NodeId node) { return std::ranges::find(order, node); });
    }
    return nodes;
}

// Channels know whether what they hold is work, so no timer needs to be.
void Context::arm(Timer timer, Time due) const {
    if (!kernel_->is_armed(id_of(timer))) {
        kernel_->set_timer(id_of(timer), due, Effort::housekeeping);
    }
}

void Context::arm_periodic(Timer timer, Duration period) const {
    if (!kernel_->is_armed(id_of(timer))) {
        kernel_->set_timer(id_of(timer), sim::next_multiple(now(), period), Effort::housekeeping);
    }
}

void Context::report(Fact fact) const {
    fact.t = now();
    fact.node = self();
    fact.handler = kernel_->handler();
    surroundings_->sink->on(fact);
}

void Context::report(Event event, const Message& message, NodeId peer) const {
    if (message.effort == Effort::work) {
        report({.event = event,
                .entity = message.entity,
                .space = message.space,
                .peer = peer,
                .name = message.name()});
    }
}

void Context::stop(std::string_view rule, EntityId entity) const {
    report({.event = Event::assertion, .entity = entity, .name = rule});
    throw EngineStopped();
}

void Context::note_sent(Message& message, NodeId to) const {
    if (message.effort == Effort::work) {
        message.tag.value = {self(), kernel_->new_message_id()};
        report(fact_about(Event::send, message, to));
    }
}

void Context::note_received(const Message& message) const {
    kernel_->count_handled(message.effort);
    if (message.effort == Effort::work) {
        report(fact_about(Event::receive, message, message.tag.value.sender));
    }
}

void Context::transmit(NodeId to, Packet packet, Effort effort) const {
    const bool is_idle = packet.carried == kinds_of<OnRemoteTickComplete> && !packet.number;
    const sim::Envelope envelope{static_cast<std::uint32_t>(packet.channel), packet.carried, effort,
                                 is_idle};
    if (!kernel_->send(to, envelope, packet)) {
        report_packet(Event::packet_drop, packet, to);
    }
}

void Context::report_packet(Event event, const Packet& packet, NodeId to) const {
    if (!packet.messages) {
        return;
    }
    for (const Message& message : *packet.messages) {
        if (message.effort == Effort::work) {
            report({.event = event,
                    .entity = message.entity,
                    .peer = to,
                    .name = message.name(),
                    .id = message.tag.value.id});
        }
    }
}

MethodCall Context::begin_call(const action::Call& call, Route route, Version version) const {
    const MethodCall begun{++stage().last_call_id, stage().method_named(call.name), route,
                           call.script};
    report({.event = Event::call_send,
            .entity = call.entity,
            .name = call.name,
            .route = route_names[index_of(route)],
            .id = begun.id,
            .version = version});
    return begun;
}

void Context::note_call_runs(EntityId entity, const MethodCall& call) const {
    report({.event = Event::call_run,
            .entity = entity,
            .name = stage().method_names[call.method],
            .route = route_names[index_of(call.route)],
            .id = call.id});
}

ScriptId Context::begin_callback(EntityId entity, std::string_view callback) const {
    report({.event = Event::callback, .entity = entity, .name = callback});
    return stage().take_hook(entity, callback);
}

}  // namespace ghostsim::bigworld
