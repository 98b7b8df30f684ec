#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include <ghostsim/sim/faults.hpp>

namespace ghostsim::sim {

/// The holds, partitions and packet faults that steps have put in the network's way.
class Obstacles {
public:
    /// What the packet faults do to one packet.
    struct Strike {
        bool drops = false;
        /// The drop lasts until the network is healed.
        bool persists = false;
        bool duplicates = false;
        Duration delay{};
    };

    void hold(const LinkSet& links) { set_held(links, true); }
    void release(const LinkSet& links) { set_held(links, false); }
    /// All links to a paused node are held.
    void set_paused(NodeId node, bool is_paused);
    void add(const Partition& partition, Time now);
    void add(const PacketFault& fault) { faults_.push_back(fault); }

    /// Ends the partitions, and the faults that strike all packets.
    void heal();

    [[nodiscard]] bool is_paused(NodeId node) const {
        return std::ranges::find(paused_, node) != paused_.end();
    }
    [[nodiscard]] bool is_held(Link link) const {
        return is_paused(link.to) || (!hold_rules_.empty() && rules_hold(link));
    }
    [[nodiscard]] bool has_holds() const { return !hold_rules_.empty() || !paused_.empty(); }
    [[nodiscard]] bool has_faults() const { return !faults_.empty() || !partitions_.empty(); }
    [[nodiscard]] bool holds_any(std::size_t node_count) const;

    /// If the link is cut now, when that may end without a step: Time::max() unless it flaps.
    [[nodiscard]] std::optional<Time> cut_until(Link link, Time now) const {
        return partitions_.empty() ? std::nullopt : find_cut(link, now);
    }

    /// Uses up one packet of each fault that matches.
    Strike strike(Link link, MessageKinds carried);

private:
    struct HoldRule {
        LinkSet links;
        bool holds;
    };
    struct ActivePartition {
        /// By node: its side, counted from 1, or 0.
        std::vector<std::uint32_t> sides;
        bool is_one_way;
        std::optional<Partition::Flapping> flapping;
        Time since;

        [[nodiscard]] bool separates(Link link) const;
    };

    void set_held(const LinkSet& links, bool holds);
    [[nodiscard]] bool rules_hold(Link link) const;
    [[nodiscard]] std::optional<Time> find_cut(Link link, Time now) const;

    /// The last rule that contains a link decides.
    std::vector<HoldRule> hold_rules_;
    std::vector<NodeId> paused_;
    std::vector<ActivePartition> partitions_;
    std::vector<PacketFault> faults_;
};

}  // namespace ghostsim::sim
