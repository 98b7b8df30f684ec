#include <algorithm>

#include <ghostsim/sim/strategy.hpp>

namespace ghostsim::sim {
namespace {

/// A lag must outlast the gap between two packets to reorder them, however fast the link is.
constexpr Duration lag_reach_min = std::chrono::milliseconds(150);

constexpr std::uint64_t node_choices = 0x6e6f6465;

}  // namespace

Fate RandomStrategy::fate_of(std::uint64_t stream, std::uint64_t number,
                             const LinkQuality& quality) const {
    Random random(scramble(seed_ ^ stream) + number);
    Fate fate{.latency = random.between(quality.latency_min, quality.latency_max)};
    if (quality.is_faultless()) {
        return fate;
    }
    const Duration reach = std::max(lag_reach_min, 2 * quality.latency_max);
    fate.is_dropped = random.happens(quality.drop);
    if (random.happens(quality.reorder)) {
        fate.lag = random.between(Duration{1}, reach);
    }
    if (random.happens(quality.duplicate)) {
        fate.echo = random.between(Duration{0}, reach);
    }
    return fate;
}

std::uint16_t RandomStrategy::rank_of(std::uint64_t source, Time due) const {
    return static_cast<std::uint16_t>(scramble((seed_ ^ source) + (due.count() * seed_)));
}

std::uint64_t RandomStrategy::choice_of(NodeId node, std::uint64_t number,
                                        std::uint64_t bound) const {
    return Random(scramble((seed_ + node_choices) ^ index_of(node)) + number).below(bound);
}

}  // namespace ghostsim::sim
