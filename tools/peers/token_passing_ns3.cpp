// token_passing_ns3 NODES DELIVERIES: prints the deliveries, their CPU seconds, and which of
// the schedulers was the fastest and made them.
// The work of token_passing.cpp on ns-3's bare scheduler: no links, no order on them, no digest.

#include <cstdint>
#include <cstdio>
#include <ctime>
#include <numeric>
#include <string>
#include <vector>

#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include "arguments.hpp"
#include "token.hpp"

namespace {

using ghostsim::peers::Token;
using ghostsim::peers::tokens_per_node;

class TokenPassing {
public:
    TokenPassing(std::size_t node_count, std::uint64_t delivery_count)
        : nodes_(node_count), deliveries_left_(delivery_count) {}

    void pass_on(std::uint64_t node, Token token) {
        ++token.hops;
        token.last_holder = node;
        // In nanoseconds, ns-3's own unit, which spares it a conversion.
        const ns3::Time delay = ns3::TimeStep((1000 + below(9001)) * 1000);
        ns3::Simulator::Schedule(delay, &TokenPassing::receive, this, below(nodes_.size()), token);
    }

    [[nodiscard]] std::uint64_t deliveries() const {
        return std::accumulate(nodes_.begin(), nodes_.end(), std::uint64_t{0});
    }

private:
    void receive(std::uint64_t node, Token token) {
        ++nodes_[node];
        pass_on(node, token);
        if (--deliveries_left_ == 0) {
            ns3::Simulator::Stop();
        }
    }

    /// One multiplication a draw. ns-3's own generator would cost it many times that.
    std::uint64_t below(std::uint64_t bound) {
        random_ = random_ * 6364136223846793005U + 1442695040888963407U;
        return (random_ >> 32U) * bound >> 32U;
    }

    std::vector<std::uint64_t> nodes_;
    std::uint64_t deliveries_left_;
    std::uint64_t random_ = 1;
};

struct Run {
    std::uint64_t deliveries;
    double seconds;
};

Run pass_tokens(const std::string& scheduler, std::uint64_t node_count,
                std::uint64_t delivery_count) {
    ns3::Simulator::SetScheduler(ns3::ObjectFactory("ns3::" + scheduler + "Scheduler"));
    const std::clock_t start = std::clock();
    TokenPassing passing(node_count, delivery_count);
    for (std::uint64_t id = 0; id < node_count * tokens_per_node; ++id) {
        passing.pass_on(id % node_count, {.id = id});
    }
    ns3::Simulator::Run();
    const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
    ns3::Simulator::Destroy();
    return {passing.deliveries(), seconds};
}

/// By the best of several short runs each, so that a disturbance does not rule out the fastest.
std::string fastest_scheduler(std::uint64_t node_count) {
    constexpr int round_count = 5;
    constexpr std::uint64_t trial_deliveries = 20'000;
    std::string fastest;
    double least_seconds = 0;
    for (int round = 0; round < round_count; ++round) {
        for (const char* scheduler : {"Map", "Heap", "List", "Calendar", "PriorityQueue"}) {
            const double seconds = pass_tokens(scheduler, node_count, trial_deliveries).seconds;
            if (fastest.empty() || seconds < least_seconds) {
                fastest = scheduler;
                least_seconds = seconds;
            }
        }
    }
    return fastest;
}

}  // namespace

int main(int argc, char** argv) {
    using ghostsim::peers::count_from;
    // With more nodes, the trial of the list would take minutes.
    if (argc != 3 || count_from(argv[1], 4096) == 0 || count_from(argv[2]) == 0) {
        std::fputs("Usage: token_passing_ns3 NODES DELIVERIES\n", stderr);
        return 2;
    }
    const std::string scheduler = fastest_scheduler(count_from(argv[1]));
    const Run run = pass_tokens(scheduler, count_from(argv[1]), count_from(argv[2]));
    std::printf("%s %.4f %s\n", std::to_string(run.deliveries).c_str(), run.seconds,
                scheduler.c_str());
}
