#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/traces/sequence/links.hpp>

namespace ghostsim::traces::sequence {

std::string describe_links(const std::vector<std::pair<NodeId, NodeId>>& links,
                           const Names& names) {
    using Side = std::vector<std::string_view>;
    const auto name = [&names](NodeId node) {
        return node == no_node ? std::string_view("any node") : std::string_view(names.of(node));
    };
    std::map<std::string_view, std::set<std::string_view>> targets_by_sender;
    for (const auto& [from, to] : links) {
        targets_by_sender[name(from)].insert(name(to));
    }
    std::map<Side, Side> senders_by_targets;
    for (const auto& [sender, targets] : targets_by_sender) {
        senders_by_targets[{targets.begin(), targets.end()}].push_back(sender);
    }
    std::vector<std::string> parts;
    for (const auto& [targets, senders] : senders_by_targets) {
        const auto reverse = senders_by_targets.find(senders);
        if (reverse == senders_by_targets.end() || reverse->second != targets) {
            parts.push_back(fmt::format("from {} to {}", short_list(senders), short_list(targets)));
        } else if (std::pair(senders.size(), senders) <= std::pair(targets.size(), targets)) {
            parts.push_back(
                fmt::format("between {} and {}", short_list(senders), short_list(targets)));
        }
    }
    return fmt::format("{}", fmt::join(parts, "; "));
}

std::string short_list(std::vector<std::string_view> names) {
    constexpr std::size_t listed_max = 4;
    std::ranges::sort(names);
    const std::size_t unlisted = names.size() - std::min(names.size(), listed_max);
    names.resize(names.size() - unlisted);
    return fmt::format("{}{}", fmt::join(names, ", "),
                       unlisted > 0 ? fmt::format(" and {} more", unlisted) : "");
}

}  // namespace ghostsim::traces::sequence
