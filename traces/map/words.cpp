#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/traces/map/words.hpp>

namespace ghostsim::traces::map {
namespace {

std::string node_list(const std::set<NodeId>& nodes, const Names& names) {
    constexpr std::size_t listed_max = 4;
    std::vector<std::string_view> listed;
    for (const NodeId node : nodes) {
        if (listed.size() < listed_max) {
            listed.emplace_back(names.of(node));
        }
    }
    return fmt::format(
        "{}{}", fmt::join(listed, ", "),
        nodes.size() > listed_max ? fmt::format(" and {} more", nodes.size() - listed_max) : "");
}

std::string node_phrase(std::string_view preposition, NodeId node, const Names& names) {
    return node == no_node ? "" : fmt::format(" {} {}", preposition, names.of(node));
}

std::string in_brackets(const std::vector<std::string>& parts) {
    return parts.empty() ? "" : fmt::format(" ({})", fmt::join(parts, ", "));
}

}  // namespace

std::string count_of(std::size_t count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::vector<std::string> troubles_of(NodeId node, const Subject& subject) {
    constexpr std::array healths{"", "paused", "stands still without a lease", "crashed", "exited"};
    const Names& names = subject.trace->names;
    const Process& process = subject.scene.process(node);
    std::vector<std::string> troubles;
    if (process.health != Process::Health::running) {
        troubles.emplace_back(healths.at(index_of(process.health)));
    }
    if (process.is_declared_dead) {
        troubles.emplace_back("declared dead");
    }
    if (process.has_ended()) {
        return troubles;
    }
    std::set<NodeId> both_ways;
    std::set<NodeId> one_way;
    for (const NodeId peer : process.cut_links) {
        (subject.scene.process(peer).cut_links.contains(node) ? both_ways : one_way).insert(peer);
    }
    const auto add = [&](std::string_view words, const std::set<NodeId>& peers) {
        if (!peers.empty()) {
            troubles.push_back(fmt::format("{} {}", words, node_list(peers, names)));
        }
    };
    add("cut off from", both_ways);
    add("cannot reach", one_way);
    add("traffic held to", process.held_links);
    return troubles;
}

std::string absence_of(const Entity& entity, const Names& names) {
    if (const std::optional<Flight>& flight = entity.flight) {
        if (flight->is_discarded) {
            return fmt::format("lost: {} discarded its real", names.of(flight->to));
        }
        return fmt::format("{}{}{}", flight->is_teleport ? "teleporting" : "in flight",
                           node_phrase("from", flight->from, names),
                           node_phrase("to", flight->to, names));
    }
    if (entity.is_destroyed) {
        return "destroyed";
    }
    return entity.lost_with == no_node ? "no real"
                                       : "lost" + node_phrase("with", entity.lost_with, names);
}

std::vector<std::string> backlog_of(const Entity& entity, NodeId node) {
    std::vector<std::string> parts;
    const auto ghost = entity.ghosts.find(node);
    if (ghost != entity.ghosts.end() && ghost->second.version >= 0 &&
        ghost->second.version < entity.latest.version) {
        parts.push_back(count_of(entity.latest.version - ghost->second.version, "update") +
                        " behind");
    }
    if (const auto stored = entity.stored.find(node); stored != entity.stored.end()) {
        parts.push_back(count_of(stored->second, "message") + " stored");
    }
    return parts;
}

std::string account_of(EntityId id, const Subject& subject) {
    const Names& names = subject.trace->names;
    const Entity& entity = subject.scene.entities.at(id);
    std::vector<std::string> parts;
    parts.reserve(entity.reals.size());
    for (const auto& [node, real] : entity.reals) {
        parts.push_back(fmt::format("real on {}{}{}", names.of(node),
                                    real.at ? " at " + format_point(*real.at) : "",
                                    in_brackets(backlog_of(entity, node))));
    }
    if (parts.empty()) {
        parts.push_back(absence_of(entity, names));
    }
    std::vector<std::string> ghosts;
    ghosts.reserve(entity.ghosts.size());
    for (const auto& [node, ghost] : entity.ghosts) {
        ghosts.push_back(names.of(node) + in_brackets(backlog_of(entity, node)));
    }
    if (!ghosts.empty()) {
        parts.push_back(
            fmt::format("ghost{} on {}", ghosts.size() == 1 ? "" : "s", fmt::join(ghosts, ", ")));
    }
    for (const auto& [node, count] : entity.stored) {
        if (!entity.reals.contains(node) && !entity.ghosts.contains(node)) {
            parts.push_back(backlog_of(entity, node).front() + node_phrase("on", node, names));
        }
    }
    if (entity.base_route != no_node && !entity.reals.contains(entity.base_route)) {
        parts.push_back("its Base points" + node_phrase("at", entity.base_route, names));
    }
    return fmt::format("{}: {}", names.of(id), fmt::join(parts, "; "));
}

std::vector<std::string> process_accounts(const Subject& subject) {
    constexpr std::size_t lines_max = 12;
    std::vector<NodeId> nodes;
    for (const auto& [node, process] : subject.scene.processes) {
        if (!troubles_of(node, subject).empty()) {
            nodes.push_back(node);
        }
    }
    std::ranges::stable_sort(nodes, {}, [&](NodeId node) {
        return subject.scene.process(node).health == Process::Health::running;
    });
    std::vector<std::string> lines;
    for (const NodeId node : nodes) {
        if (lines.size() == lines_max) {
            lines.push_back(fmt::format("and {} more with troubles", nodes.size() - lines_max));
            break;
        }
        lines.push_back(fmt::format("{}: {}", subject.trace->names.of(node),
                                    fmt::join(troubles_of(node, subject), "; ")));
    }
    return lines;
}

std::string heading_of(SpaceId space, Distance ghost_distance, const Names& names) {
    return fmt::format("{}{}", space == no_space ? "In no named space" : "Space " + names.of(space),
                       ghost_distance > 0 ? fmt::format(", with a ghost distance of {} m",
                                                        format_metres(ghost_distance))
                                          : "");
}

}  // namespace ghostsim::traces::map
