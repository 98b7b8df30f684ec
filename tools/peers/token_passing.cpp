// token_passing NODES DELIVERIES: prints the deliveries, their CPU seconds, and the run's digest.

#include <cstdint>
#include <ctime>
#include <memory>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/world.hpp>
#include <ghostsim/tools/peers/arguments.hpp>
#include <ghostsim/tools/peers/token.hpp>

namespace ghostsim::peers {
namespace {

struct TokenPassing {
    /// How many tokens it has had.
    using Node = std::uint64_t;
    using Packet = Token;
    using Context = sim::Context<Token>;

    void pass_on(Token token, Context& context) const {
        ++token.hops;
        token.last_holder = index_of(context.self());
        context.send(sim::id_at<sim::NodeId>(context.choose(node_count)), {.bytes = sizeof(Token)},
                     token);
    }

    void on_packet(Node& node, sim::NodeId /*from*/, Token token, Context& context) const {
        ++node;
        pass_on(token, context);
    }
    static void on_timer(Node& /*node*/, sim::TimerId /*timer*/, Context& /*context*/) {}
    static void on_flush(Node& /*node*/, Context& /*context*/) {}
    static void on_lost(const Token& /*token*/, sim::NodeId /*to*/, Context& /*context*/) {}
    static void serialise(const auto& value, sim::Writer& writer) { writer(value); }

    std::size_t node_count;
};

void pass_tokens(std::size_t node_count, std::uint64_t delivery_count) {
    using namespace std::chrono_literals;
    const std::clock_t start = std::clock();
    sim::World<TokenPassing> world({node_count}, std::vector<std::uint64_t>(node_count),
                                   sim::NetworkLevel::packet,
                                   std::make_shared<sim::RandomStrategy>(1));
    world.set_conditions({.quality = {.latency_min = 1ms, .latency_max = 10ms}});
    for (std::uint64_t id = 0; id < node_count * tokens_per_node; ++id) {
        world.act_on(sim::id_at<sim::NodeId>(id % node_count), [&](auto& /*node*/, auto& context) {
            world.protocol().pass_on({.id = id}, context);
        });
    }
    for (std::uint64_t step = 0; step < delivery_count; ++step) {
        world.step(sim::Time::max());
    }
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    fmt::print("{} {:.4f} {}\n",
               std::accumulate(world.nodes().begin(), world.nodes().end(), std::uint64_t{0}),
               seconds, world.digest());
}

}  // namespace
}  // namespace ghostsim::peers

int main(int argc, char** argv) {
    using ghostsim::peers::count_from;
    if (argc != 3 || count_from(argv[1], 1'000'000) == 0 || count_from(argv[2]) == 0) {
        fmt::print(stderr, "Usage: token_passing NODES DELIVERIES\n");
        return 2;
    }
    ghostsim::peers::pass_tokens(count_from(argv[1]), count_from(argv[2]));
}
