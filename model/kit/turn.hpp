#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <ghostsim/model/kit/context.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/sim/stream.hpp>
#include <ghostsim/sim/untracked.hpp>
#include <ghostsim/sim/world.hpp>

namespace ghostsim::kit {

inline constexpr Duration resend_round = std::chrono::milliseconds(100);

/// For a std::variant or a sim::WideVariant.
template <class Body, class Visitor>
auto visit_body(const Body& body, const Visitor& visitor) {
    if constexpr (requires { typename Body::Kinds; }) {
        return body.visit(visitor);
    } else {
        return std::visit(visitor, body);
    }
}

/// `Body` is a variant. Each of its types has a `name`, and a `size()` if it is large.
template <class Body>
struct Message {
    EntityId entity = no_entity;
    Body body;
    Effort effort = Effort::work;
    /// Links its `receive` fact to its `send`.
    sim::Untracked<std::uint64_t> id;

    [[nodiscard]] std::string_view name() const {
        return visit_body(body, [](const auto& content) { return content.name; });
    }
    [[nodiscard]] std::uint32_t size() const {
        constexpr std::uint32_t small_message = 20;
        const auto bulk_of = [](const auto& content) -> std::uint32_t {
            if constexpr (requires { content.size(); }) {
                return content.size();
            } else {
                return 0;
            }
        };
        return small_message + visit_body(body, bulk_of);
    }
};

template <class Body>
struct Packet {
    /// In its stream. 0 on a bare ack, on a datagram and at link level.
    std::uint32_t number = 0;
    std::uint32_t ack = 0;
    bool is_datagram = false;
    std::optional<Message<Body>> message;
};

/// One process's connections.
template <class Body>
struct Wires {
    std::map<NodeId, sim::Stream<Message<Body>>> streams;
    /// The peers that it knows to be dead. Only datagrams still pass.
    std::vector<NodeId> closed;
};

/// Unwinds the handler with which a process ends.
struct ProcessExits : std::exception {};

/// A Context that can send.
template <class Body>
class Turn : public Context {
public:
    using Kernel = sim::Context<Packet<Body>>;

    Turn(Kernel& kernel, Surroundings& surroundings, Wires<Body>& wires)
        : Context(kernel, surroundings), wires_(&wires) {}

    /// Once and in order, while both ends live.
    void send(NodeId to, EntityId entity, Body body, Effort effort = Effort::work) const {
        Packet<Body> packet{.message = Message<Body>{entity, std::move(body), effort}};
        if (is_closed(to)) {
            report({.event = Event::discard,
                    .entity = entity,
                    .peer = to,
                    .name = packet.message->name()});
            return;
        }
        if (effort == Effort::work) {
            packet.message->id.value = kernel().new_message_id();
            report_on(Event::send, *packet.message, to);
        }
        if (settings().level == sim::NetworkLevel::packet) {
            packet.number = wires_->streams[to].send(*packet.message);
            arm_periodic(Timer::resend, resend_round);
        }
        transmit(to, std::move(packet));
    }

    /// As work, but outside the stream: it may be lost, repeated or overtaken.
    void send_unreliably(NodeId to, EntityId entity, Body body) const {
        Message<Body> message{entity, std::move(body), Effort::work, {kernel().new_message_id()}};
        report_on(Event::send, message, to);
        transmit(to, {.message = std::move(message)});
    }

    /// At most once, and as housekeeping.
    void send_datagram(NodeId to, Body body) const {
        transmit(to, {.is_datagram = true,
                      .message = Message<Body>{no_entity, std::move(body), Effort::housekeeping}});
    }

    /// For a role that is no Host, such as a Base or a client: it performs the script's actions.
    template <class Role>
    void run_script_on(Role& role, EntityId owner, ScriptId script) const {
        run_script(owner, script,
                   [&](const Action& action) { return role.perform(action, *this); });
    }

    template <class Role>
    void run_call_on(Role& role, EntityId entity, const Call& call) const {
        if (admit_call(entity, call)) {
            run_script_on(role, entity, call.script);
        }
    }

    /// What is unacknowledged is lost, and so is all that comes later.
    void close(NodeId dead) const {
        report({.event = Event::death_notice, .peer = dead});
        wires_->streams.erase(dead);
        insert_sorted(wires_->closed, dead);
    }
    [[nodiscard]] bool is_closed(NodeId peer) const { return contains(wires_->closed, peer); }

    /// Returns the messages that the packet brings in order, and acknowledges it.
    [[nodiscard]] std::vector<Message<Body>> receive(NodeId from, Packet<Body> packet) const {
        if (is_closed(from) && !packet.is_datagram) {
            return {};
        }
        if (!packet.message) {
            if (auto& stream = wires_->streams[from]; stream.on_ack(packet.ack)) {
                send_again(from, packet.ack + 1, stream.unacked().front());
            }
            return {};
        }
        if (packet.number == 0) {
            return {std::move(*packet.message)};
        }
        auto& stream = wires_->streams[from];
        std::vector<Message<Body>> released =
            stream.receive(packet.number, std::move(*packet.message));
        transmit(from, {.ack = stream.received()});
        return released;
    }

    void note_received(NodeId from, const Message<Body>& message) const {
        kernel().count_handled(message.effort);
        report_on(Event::receive, message, from);
    }

    void resend() const {
        for (auto& [peer, stream] : wires_->streams) {
            std::uint32_t number = stream.acked();
            for (const Message<Body>& message : stream.overdue()) {
                send_again(peer, ++number, message);
            }
            if (!stream.unacked().empty()) {
                arm_periodic(Timer::resend, resend_round);
            }
        }
    }

    void report_on(Event event, const Message<Body>& message, NodeId peer) const {
        if (message.effort == Effort::work) {
            report({.event = event,
                    .entity = message.entity,
                    .peer = peer,
                    .name = message.name(),
                    .id = message.id.value});
        }
    }

private:
    void send_again(NodeId to, std::uint32_t number, const Message<Body>& message) const {
        report_on(Event::packet_resend, message, to);
        transmit(to, {.number = number, .message = message});
    }

    void transmit(NodeId to, Packet<Body> packet) const {
        constexpr std::uint32_t header_size = 40;
        sim::Envelope envelope{
            .effort = Effort::housekeeping, .is_idle = packet.is_datagram, .bytes = header_size};
        if (packet.message) {
            envelope.carried = sim::MessageKinds{1} << packet.message->body.index();
            envelope.effort = packet.message->effort;
            envelope.bytes += packet.message->size();
        }
        if (!static_cast<Kernel&>(kernel()).send(to, envelope, packet) && packet.message) {
            report_on(Event::packet_drop, *packet.message, to);
        }
    }

    Wires<Body>* wires_;
};

}  // namespace ghostsim::kit
