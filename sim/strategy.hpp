#pragma once

#include <cstdint>
#include <optional>

#include <ghostsim/sim/faults.hpp>

namespace ghostsim::sim {

/// What the network does to one packet.
struct Fate {
    Duration latency{};
    bool is_dropped = false;
    /// How far it falls behind; later packets may overtake it.
    std::optional<Duration> lag;
    /// How long after it a second copy arrives.
    std::optional<Duration> echo;
};

/// The one door for every choice in a run. Each question carries its own key, so a strategy needs
/// no state, and a change on one link leaves the draws of the others as they were.
class Strategy {
public:
    virtual ~Strategy() = default;

    /// For the packet of this number in this stream, which stands for a link or a channel on one.
    [[nodiscard]] virtual Fate fate_of(std::uint64_t stream, std::uint64_t number,
                                       const LinkQuality& quality) const = 0;

    /// Promises that where a quality has no chance of a fault, a packet meets none, and that no
    /// latency is below the least. The network may then ask for a fate after the sending.
    [[nodiscard]] virtual bool keeps_to_quality() const { return false; }

    /// Of events due at one moment, those of the source with the lowest rank come first.
    [[nodiscard]] virtual std::uint16_t rank_of(std::uint64_t source, Time due) const = 0;

    /// A node's own choice of this number, below `bound`.
    [[nodiscard]] virtual std::uint64_t choice_of(NodeId node, std::uint64_t number,
                                                  std::uint64_t bound) const = 0;
};

class RandomStrategy final : public Strategy {
public:
    explicit RandomStrategy(std::uint64_t seed) : seed_(scramble(seed + 1)) {}

    [[nodiscard]] Fate fate_of(std::uint64_t stream, std::uint64_t number,
                               const LinkQuality& quality) const override;
    [[nodiscard]] bool keeps_to_quality() const override { return true; }
    [[nodiscard]] std::uint16_t rank_of(std::uint64_t source, Time due) const override;
    [[nodiscard]] std::uint64_t choice_of(NodeId node, std::uint64_t number,
                                          std::uint64_t bound) const override;

private:
    std::uint64_t seed_;
};

}  // namespace ghostsim::sim
