#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include <ghostsim/sim/node_id.hpp>
#include <ghostsim/sim/random.hpp>
#include <ghostsim/sim/time.hpp>

// What can go wrong on the network, as plain data that a scenario can hold.

namespace ghostsim::sim {

enum class NetworkLevel : std::uint8_t {
    /// Datagrams are lost, duplicated and reordered; the protocol's own channels cope.
    packet,
    /// What those channels promise: FIFO per channel. Loss shows as delay.
    link,
};

/// Some nodes, or every node.
struct NodeSet {
    bool is_everyone = false;
    std::vector<NodeId> nodes;

    [[nodiscard]] bool contains(NodeId node) const {
        return is_everyone || std::ranges::find(nodes, node) != nodes.end();
    }
    friend bool operator==(const NodeSet&, const NodeSet&) = default;
};

struct LinkSet {
    NodeSet from;
    NodeSet to;

    [[nodiscard]] bool contains(Link link) const {
        return from.contains(link.from) && to.contains(link.to);
    }
    friend bool operator==(const LinkSet&, const LinkSet&) = default;
};

struct LinkQuality {
    Duration latency_min = std::chrono::milliseconds(1);
    Duration latency_max = std::chrono::milliseconds(2);
    Chance drop;
    Chance duplicate;
    /// The packet lags, and later ones may overtake it. Otherwise a link keeps its order.
    Chance reorder;

    [[nodiscard]] bool is_faultless() const {
        return (drop.per_million | duplicate.per_million | reorder.per_million) == 0;
    }
    friend bool operator==(const LinkQuality&, const LinkQuality&) = default;
};

struct LinkOverride {
    LinkSet links;
    LinkQuality quality;

    friend bool operator==(const LinkOverride&, const LinkOverride&) = default;
};

struct NetworkConditions {
    LinkQuality quality;
    /// The last one that contains a link wins.
    std::vector<LinkOverride> overrides;

    friend bool operator==(const NetworkConditions&, const NetworkConditions&) = default;
};

/// Bit i stands for the protocol's i-th kind of message.
using MessageKinds = __uint128_t;

/// Strikes the next packets that are sent on some links.
struct PacketFault {
    enum class Kind : std::uint8_t { drop, duplicate, delay };
    static constexpr std::uint32_t all = UINT32_MAX;

    Kind kind = Kind::drop;
    LinkSet links;
    /// If not 0, only packets that carry one of these are struck.
    MessageKinds messages = 0;
    std::uint32_t count = 1;
    Duration delay{};

    friend bool operator==(const PacketFault&, const PacketFault&) = default;
};

struct Partition {
    /// Down first, then up, and so on until the partition is healed.
    struct Flapping {
        Duration down{};
        Duration up{};

        friend bool operator==(const Flapping&, const Flapping&) = default;
    };

    /// No node is on two sides. Nodes on none are not affected.
    std::vector<std::vector<NodeId>> sides;
    /// Only traffic from an earlier side to a later one is lost.
    bool is_one_way = false;
    std::optional<Flapping> flapping;

    friend bool operator==(const Partition&, const Partition&) = default;
};

}  // namespace ghostsim::sim
