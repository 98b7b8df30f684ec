#pragma once

#include <array>
#include <string_view>
#include <utility>
#include <variant>

#include <ghostsim/model/kit/turn.hpp>
#include <ghostsim/sim/codec.hpp>

namespace ghostsim::kit {

/// Hands the simulated world's events to a protocol's processes. A Model provides the variants
/// `Body` and `Role`, and each role:
///
///     void on_message(NodeId from, const Message<Body>&, const Turn<Body>&);
///     void on_timer(sim::TimerId, const Turn<Body>&);              // if it has timers
///     void on_channel_closed(NodeId dead, const Turn<Body>&);      // if it notices a crash
template <class Model>
struct Processes {
    using Turn = kit::Turn<typename Model::Body>;
    using Kernel = typename Turn::Kernel;
    using Packet = kit::Packet<typename Model::Body>;
    struct Node {
        typename Model::Role role;
        Wires<typename Model::Body> wires;
        bool is_down = false;
    };

    /// Runs `handler(role, turn)` unless the process is down.
    template <class Handler>
    void run(Node& process, Kernel& kernel, const Handler& handler) {
        if (process.is_down) {
            return;
        }
        try {
            const Turn turn(kernel, surroundings, process.wires);
            std::visit([&](auto& role) { handler(role, turn); }, process.role);
        } catch (const ProcessExits&) {
            end(process, kernel, reason::killed);
        }
    }

    void end(Node& process, Kernel& kernel, std::string_view why) {
        Context(kernel, surroundings).report({.event = Event::node_crash, .name = why});
        kernel.cancel_all_timers();
        process = {.is_down = true};
    }

    void on_packet(Node& process, NodeId from, Packet packet, Kernel& kernel) {
        run(process, kernel, [&](auto& role, const Turn& turn) {
            for (const auto& message : turn.receive(from, std::move(packet))) {
                turn.note_received(from, message);
                role.on_message(from, message, turn);
            }
        });
    }

    void on_timer(Node& process, sim::TimerId timer, Kernel& kernel) {
        run(process, kernel, [&](auto& role, const Turn& turn) {
            if (is(timer, Timer::resend)) {
                turn.resend();
            } else if (is(timer, Timer::channel_closed)) {
                if constexpr (requires { role.on_channel_closed(no_node, turn); }) {
                    role.on_channel_closed(NodeId{timer.key}, turn);
                }
            } else if constexpr (requires { role.on_timer(timer, turn); }) {
                role.on_timer(timer, turn);
            }
        });
    }

    void on_flush(Node& process, Kernel& kernel) {
        run(process, kernel, [](auto& role, const Turn& turn) {
            if constexpr (requires { role.flush(turn); }) {
                role.flush(turn);
            }
        });
    }

    void on_lost(const Packet& packet, NodeId to, Kernel& kernel) {
        Wires<typename Model::Body> none;
        if (packet.message) {
            Turn(kernel, surroundings, none).report_on(Event::packet_drop, *packet.message, to);
        }
    }

    static void serialise(const Node& process, sim::Writer& writer) { writer(process); }
    static void serialise(const Packet& packet, sim::Writer& writer) { writer(packet); }

    Surroundings surroundings;
};

template <class Body>
inline constexpr std::nullptr_t message_names_of = nullptr;
template <template <class...> class List, class... Kinds>
inline constexpr std::array message_names_of<List<Kinds...>>{Kinds::name...};

}  // namespace ghostsim::kit
