#include <algorithm>

#include <ghostsim/model/bigworld/context.hpp>
#include <ghostsim/model/bigworld/settings.hpp>

namespace ghostsim::bigworld {
namespace {

sim::TimerId id_of(Timer timer) {
    return {.kind = static_cast<std::uint32_t>(timer)};
}

/// A datagram is never cut into packets, so nothing has measured it yet.
std::uint32_t size_on_wire(const Packet& packet) {
    const std::size_t body =
        packet.is_datagram && packet.messages ? packet.messages->front().wire_size() : packet.size;
    return static_cast<std::uint32_t>(body + packet_header_size);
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
        kernel_->set_timer(id_of(timer), due);
    }
}

void Context::rearm(Timer timer, Time due) const {
    kernel_->set_timer(id_of(timer), due);
}

void Context::arm_periodic(Timer timer, Duration period) const {
    if (!kernel_->is_armed(id_of(timer))) {
        kernel_->set_timer(id_of(timer), sim::next_multiple(now(), period));
    }
}

void Context::set_alarm(Timer timer, Time reading) const {
    if (!kernel_->is_armed(id_of(timer))) {
        kernel_->set_alarm(id_of(timer), reading);
    }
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
    constexpr sim::MessageKinds heartbeats =
        kinds_of<OnRemoteTickComplete, InformOfLoad, RenewLease>;
    const bool is_idle =
        packet.carried != 0 && (packet.carried & ~heartbeats) == 0 && !packet.number;
    const sim::Envelope envelope{static_cast<std::uint32_t>(packet.channel), packet.carried, effort,
                                 is_idle, size_on_wire(packet)};
    if (!kernel_->send(to, envelope, packet)) {
        report_packet(Event::packet_drop, packet, to);
    }
}

void Context::send_datagram(NodeId to, Message message, Incarnation about) const {
    note_sent(message, to);
    const Effort effort = message.effort;
    Packet packet{
        .version = about, .is_datagram = true, .effort = effort, .carried = message.kind_bit()};
    auto messages = std::make_shared<Messages>();
    messages->push_back(std::move(message));
    packet.messages = std::move(messages);
    transmit(to, std::move(packet), effort);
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

MethodCall Context::begin_call(const action::Call& call, Route way, Version version,
                               EntityId caller) const {
    const MethodCall begun{
        ++stage().last_call_id, stage().method_named(call.name), way, call.to, call.script, caller};
    report({.event = Event::call_send,
            .entity = call.entity,
            .name = call.name,
            .route = route::all[index_of(way)],
            .id = begun.id,
            .version = version,
            .other = caller});
    return begun;
}

void Context::report_call(Event event, EntityId entity, const MethodCall& call) const {
    report({.event = event,
            .entity = entity,
            .name = name_of(call),
            .route = route::all[index_of(call.route)],
            .id = call.id,
            .other = call.caller});
}

Property Context::begin_change(EntityId entity, PropertyId id, Value value) const {
    Property changed{id, std::move(value), ++stage().revisions[index_of(entity)]};
    report({.event = Event::property_set,
            .entity = entity,
            .name = settings().spec_of(entity, id).name,
            .version = changed.revision,
            .state = digest_of(changed.value)});
    return changed;
}

void Context::report_copies(EntityId entity, std::span<const Property> properties,
                            std::string_view place, EntityId viewer) const {
    for (const Property& property : properties) {
        report({.event = Event::property_copy,
                .entity = entity,
                .name = settings().spec_of(entity, property.id).name,
                .route = place,
                .version = property.revision,
                .state = digest_of(property.value),
                .other = viewer});
    }
}

Save Context::begin_save(EntityId entity, Save::Kind kind) const {
    report({.event = Event::db_save, .entity = entity, .id = ++stage().last_save_id});
    return {stage().last_save_id, kind};
}

Point Context::random_point_in(SpaceId space) const {
    const Rect bounds = bounds_of(settings().world->spaces[index_of(space)].cells);
    Point point = bounds.low;
    for (const Axis axis : {Axis::x, Axis::z}) {
        point.along(axis) +=
            static_cast<Distance>(choose(bounds.high.along(axis) - bounds.low.along(axis)));
    }
    return point;
}

ScriptId Context::begin_callback(EntityId entity, std::string_view callback, EntityId other) const {
    report({.event = Event::callback, .entity = entity, .name = callback, .other = other});
    return stage().hooks.take(entity, callback);
}

}  // namespace ghostsim::bigworld
