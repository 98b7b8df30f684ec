#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/mercury/channel.hpp>

// The ends of one channel on a simulated network, without the servers that would own them.

namespace ghostsim::bigworld::rig {

inline constexpr NodeId base{0};
inline constexpr NodeId app_a{2};
inline constexpr NodeId app_b{3};
inline constexpr NodeId app_c{4};
inline constexpr EntityId player{5};

using Numbers = std::vector<Version>;

inline Message numbered(Version number, std::size_t padding = 0) {
    return {player, GhostedDataUpdate{{.value = Value(padding, 'x')}, number}};
}

/// A whole bundle of one message, which has the packet's number.
inline Packet reliable_packet(Sequence number, Sequence version = 0) {
    return {.channel = player,
            .version = version,
            .number = number,
            .effort = Effort::work,
            .messages = std::make_shared<const Messages>(Messages{numbered(number)})};
}

struct End {
    /// Without one, the node only watches packets arrive.
    std::optional<Channel> channel;
    std::vector<Packet> arrived;
    /// The numbers of the messages that the channel has released.
    Numbers dispatched;
};

struct Ends {
    using Node = End;
    using Packet = bigworld::Packet;
    using Kernel = sim::Context<Packet>;

    void on_packet(End& end, NodeId from, const Packet& packet, Kernel& kernel) {
        end.arrived.push_back(packet);
        if (!end.channel) {
            return;
        }
        const Context context(kernel, surroundings);
        for (const Shared<Messages>& messages : end.channel->receive(packet, from, context)) {
            for (const Message& message : *messages) {
                end.dispatched.push_back(message.body.get<GhostedDataUpdate>().version);
            }
        }
        if (!end.channel->is_regular()) {
            end.channel->send(context);
        }
    }
    void on_timer(End& end, sim::TimerId /*timer*/, Kernel& kernel) { on_flush(end, kernel); }
    void on_flush(End& end, Kernel& kernel) {
        if (!end.channel) {
            return;
        }
        const Context context(kernel, surroundings);
        end.channel->send(context);
        if (end.channel->is_regular()) {
            context.arm_periodic(Timer::flush, std::chrono::milliseconds(200));
        }
    }
    static void on_lost(const Packet& /*packet*/, NodeId /*to*/, Kernel& /*kernel*/) {}
    /// No test compares two rigs.
    template <class State>
    static void serialise(const State& /*state*/, sim::Writer& /*writer*/) {}

    Surroundings surroundings;
};

class Rig final : FactSink {
public:
    /// Starts with an entity's Base channel between `base` and `app_a`.
    explicit Rig(const Switches& switched_off = {}, std::uint64_t seed = 1)
        : world_({{.settings = std::make_shared<Settings>(ClusterSetup{&spec_, switched_off}),
                   .sink = this}},
                 std::vector<End>(index_of(app_c) + 1), sim::NetworkLevel::packet,
                 std::make_shared<sim::RandomStrategy>(seed)) {
        at(base).channel.emplace(Channel::Kind::base_end, app_a, player);
        at(app_a).channel.emplace(Channel::Kind::real_end, base, player);
    }
    Rig(const Rig&) = delete;
    Rig& operator=(const Rig&) = delete;

    sim::Simulation& network() { return world_; }

    End& at(NodeId node) {
        return *world_.act_on(node, [](End& end, Ends::Kernel& /*kernel*/) { return &end; });
    }

    /// Runs `handler(context)` on that node.
    template <class Handler>
    auto act_on(NodeId node, const Handler& handler) {
        return world_.act_on(node, [&](End& /*end*/, Ends::Kernel& kernel) {
            return handler(Context(kernel, world_.protocol().surroundings));
        });
    }

    void add(NodeId node, const Message& message) {
        act_on(node, [&](const Context& context) { at(node).channel->add(message, context); });
    }
    void flush(NodeId node) {
        world_.act_on(
            node, [&](End& end, Ends::Kernel& kernel) { world_.protocol().on_flush(end, kernel); });
    }
    void send(NodeId node, const Message& message) {
        add(node, message);
        flush(node);
    }

    /// Hands a packet to a node as if it had just come over the link.
    void inject(sim::Link link, const Packet& packet) {
        world_.act_on(link.to, [&](End& end, Ends::Kernel& kernel) {
            world_.protocol().on_packet(end, link.from, packet, kernel);
        });
    }

    void run_for(Duration duration) {
        const Time limit = world_.now() + duration;
        while (world_.step(limit)) {
        }
    }

    [[nodiscard]] std::size_t count_of(Event event) const { return fact_counts_[index_of(event)]; }

private:
    void on(const Fact& fact) override { ++fact_counts_[index_of(fact.event)]; }

    WorldSpec spec_{
        .names = {.nodes = {"base", "baseappmgr", "c1", "c2", "c3", "cellappmgr", "db"}}};
    std::array<std::size_t, event_count> fact_counts_{};
    sim::World<Ends> world_;
};

}  // namespace ghostsim::bigworld::rig
