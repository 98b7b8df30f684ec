#include <algorithm>
#include <ranges>

#include <ghostsim/sim/obstacles.hpp>

namespace ghostsim::sim {
namespace {

bool covers(const NodeSet& outer, const NodeSet& inner) {
    return outer.is_everyone ||
           (!inner.is_everyone &&
            std::ranges::all_of(inner.nodes, [&](NodeId node) { return outer.contains(node); }));
}

template <class Test>
bool any_node_of(const NodeSet& set, std::size_t node_count, const Test& test) {
    if (!set.is_everyone) {
        return std::ranges::any_of(set.nodes, test);
    }
    return std::ranges::any_of(std::views::iota(std::size_t{0}, node_count), test, id_at<NodeId>);
}

}  // namespace

bool Obstacles::ActivePartition::separates(Link link) const {
    const auto side_of = [&](NodeId node) {
        return index_of(node) < sides.size() ? sides[index_of(node)] : 0;
    };
    const std::uint32_t from = side_of(link.from);
    const std::uint32_t to = side_of(link.to);
    return from != 0 && to != 0 && (is_one_way ? from < to : from != to);
}

void Obstacles::add(const Partition& partition, Time now) {
    ActivePartition active{{}, partition.is_one_way, partition.flapping, now};
    for (std::uint32_t side = 0; side < partition.sides.size(); ++side) {
        for (const NodeId node : partition.sides[side]) {
            active.sides.resize(std::max(active.sides.size(), index_of(node) + 1));
            active.sides[index_of(node)] = side + 1;
        }
    }
    partitions_.push_back(std::move(active));
}

void Obstacles::heal() {
    partitions_.clear();
    std::erase_if(faults_,
                  [](const PacketFault& fault) { return fault.count == PacketFault::all; });
}

void Obstacles::set_held(const LinkSet& links, bool holds) {
    std::erase_if(hold_rules_, [&](const HoldRule& rule) {
        return covers(links.from, rule.links.from) && covers(links.to, rule.links.to);
    });
    hold_rules_.push_back({links, holds});
    // A release with no hold before it decides nothing.
    hold_rules_.erase(hold_rules_.begin(), std::ranges::find(hold_rules_, true, &HoldRule::holds));
}

void Obstacles::set_paused(NodeId node, bool is_paused) {
    std::erase(paused_, node);
    if (is_paused) {
        paused_.push_back(node);
    }
}

bool Obstacles::rules_hold(Link link) const {
    for (const HoldRule& rule : hold_rules_ | std::views::reverse) {
        if (rule.links.contains(link)) {
            return rule.holds;
        }
    }
    return false;
}

bool Obstacles::holds_any(std::size_t node_count) const {
    return !paused_.empty() || std::ranges::any_of(hold_rules_, [&](const HoldRule& rule) {
        return rule.holds && any_node_of(rule.links.from, node_count, [&](NodeId from) {
                   return any_node_of(rule.links.to, node_count,
                                      [&](NodeId to) { return is_held({from, to}); });
               });
    });
}

std::optional<Time> Obstacles::find_cut(Link link, Time now) const {
    std::optional<Time> until;
    for (const ActivePartition& partition : partitions_) {
        if (!partition.separates(link)) {
            continue;
        }
        if (!partition.flapping) {
            return Time::max();
        }
        const auto [down, up] = *partition.flapping;
        if (const Duration phase = (now - partition.since) % (down + up); phase < down) {
            until = std::max(until.value_or(now), now + down - phase);
        }
    }
    return until;
}

Obstacles::Strike Obstacles::strike(Link link, MessageKinds carried) {
    Strike strike;
    if (faults_.empty()) {
        return strike;
    }
    for (PacketFault& fault : faults_) {
        // A lost packet uses up no other fault, so two drops in a row lose two packets.
        if (strike.drops || !fault.links.contains(link) ||
            (fault.messages != 0 && (fault.messages & carried) == 0)) {
            continue;
        }
        strike.drops = fault.kind == PacketFault::Kind::drop;
        strike.persists = strike.drops && fault.count == PacketFault::all;
        strike.duplicates |= fault.kind == PacketFault::Kind::duplicate;
        strike.delay += fault.kind == PacketFault::Kind::delay ? fault.delay : Duration{};
        fault.count -= fault.count == PacketFault::all ? 0 : 1;
    }
    std::erase_if(faults_, [](const PacketFault& fault) { return fault.count == 0; });
    return strike;
}

}  // namespace ghostsim::sim
