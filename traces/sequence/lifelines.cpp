#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include <ghostsim/traces/sequence/lifelines.hpp>
#include <ghostsim/traces/sequence/links.hpp>

namespace ghostsim::traces::sequence {
namespace {

/// Follows how the nodes stand, through all moments, drawn or not.
class Bookkeeper {
public:
    Bookkeeper(const Selection& selection, EntityId subject)
        : selection_(&selection), subject_(subject) {}

    void read_until(std::size_t end) {
        for (; next_ < end; ++next_) {
            if (const Fact* const fact = selection_->moments[next_].fact) {
                read(*fact);
            }
        }
    }

    [[nodiscard]] Shade shade_of(NodeId node, const std::set<NodeId>& drawn) {
        const Standing& standing = standings_[node];
        const auto is_cut = [&](const Cut& cut) {
            const auto& [from, to, reason] = cut;
            return (from == node && drawn.contains(to)) || (to == node && drawn.contains(from));
        };
        return {standing.role, standing.health, standing.stored > 0,
                std::ranges::any_of(cuts_, is_cut)};
    }

    [[nodiscard]] std::vector<std::string> holdings_of(NodeId node,
                                                       const std::set<EntityId>& drawn) {
        std::map<Role, std::vector<std::string_view>> names;
        for (const auto& [entity, role] : roles_[node]) {
            if (role != Role::absent && drawn.contains(entity)) {
                names[role].emplace_back(selection_->trace->names.of(entity));
            }
        }
        std::vector<std::string> holdings;
        holdings.reserve(names.size());
        for (const auto& [role, held] : names) {
            holdings.push_back(fmt::format("{}: {}", name_of(role), short_list(held)));
        }
        return holdings;
    }

    [[nodiscard]] const std::map<NodeId, Standing>& standings() const { return standings_; }

private:
    using Cut = std::tuple<NodeId, NodeId, std::string_view>;

    void read(const Fact& fact) {
        standings_[fact.node].read(fact, subject_);
        if (fact.event == Event::link_cut) {
            cuts_.emplace(fact.node, fact.peer, fact.name);
        } else if (fact.event == Event::link_heal) {
            cuts_.erase({fact.node, fact.peer, fact.name});
        } else if (fact.event == Event::node_crash) {
            roles_.erase(fact.node);
        } else if (fact.entity != no_entity) {
            Role& role = roles_[fact.node][fact.entity];
            role = role_after(role, fact);
        }
    }

    const Selection* selection_;
    EntityId subject_;
    std::size_t next_ = 0;
    std::map<NodeId, Standing> standings_;
    std::map<NodeId, std::map<EntityId, Role>> roles_;
    std::set<Cut> cuts_;
};

/// Clients, then Bases, then those that have cells, then the rest: so most arrows join neighbours.
void sort_lifelines(std::vector<Lifeline>& lifelines, const Trace& trace) {
    enum class Tier : std::uint8_t { client, base, cell, other };
    std::map<NodeId, Tier> tiers;
    for (const Fact& fact : trace.facts) {
        const Role role = role_after(Role::absent, fact);
        if (fact.event == Event::client_login) {
            tiers.emplace(fact.node, Tier::client);
        } else if (role == Role::base || fact.event == Event::base_rehash) {
            tiers.emplace(fact.node, Tier::base);
        } else if (role != Role::absent || fact.event == Event::cell_add) {
            tiers.emplace(fact.node, Tier::cell);
        }
    }
    const bool knows_cells = std::ranges::any_of(
        trace.facts, [](const Fact& fact) { return fact.event == Event::cell_add; });
    std::ranges::sort(lifelines, {}, [&](const Lifeline& lifeline) {
        const auto tier = tiers.find(lifeline.node);
        const Tier unknown = knows_cells ? Tier::other : Tier::cell;
        // By length first within a stem, so that app10 follows app9.
        const std::string_view name = lifeline.name;
        return std::tuple(tier != tiers.end() ? tier->second : unknown,
                          name.substr(0, name.find_last_not_of("0123456789") + 1), name.size(),
                          name);
    });
}

std::size_t first_moment_of(const Selection& selection, std::span<const Row> rows) {
    if (!rows.empty()) {
        return rows.front().moment;
    }
    return std::ranges::find_if(
               selection.moments,
               [&](const Moment& moment) { return moment.t() >= selection.from; }) -
           selection.moments.begin();
}

}  // namespace

EntityId subject_of(const Focus& focus, std::span<const Row> rows) {
    if (focus.violation != nullptr && focus.violation->entity != no_entity) {
        return focus.violation->entity;
    }
    std::map<EntityId, std::size_t> counts;
    for (const Row& row : rows) {
        if (row.entity != no_entity) {
            ++counts[row.entity];
        }
    }
    if (focus.selection.entity != no_entity || counts.empty()) {
        return focus.selection.trace->names.entities.size() == 1 ? EntityId{}
                                                                 : focus.selection.entity;
    }
    return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
        ->first;
}

std::vector<Lifeline> lifelines_of(const Focus& focus, std::span<const Row> rows,
                                   EntityId subject) {
    const Selection& selection = focus.selection;
    Bookkeeper books(selection, subject);
    books.read_until(first_moment_of(selection, rows));

    std::set<NodeId> nodes = focus.nodes;
    std::set<EntityId> entities{subject};
    for (const Row& row : rows) {
        nodes.insert({row.node, row.peer});
        entities.insert(row.entity);
    }
    std::erase_if(nodes, [&focus](NodeId node) { return node == no_node || !focus.shows(node); });
    // A real that takes no part is still half of many a violation.
    for (const auto& [node, standing] : books.standings()) {
        if (standing.role == Role::real && node != no_node && focus.shows(node) &&
            nodes.size() < lifelines_max) {
            nodes.insert(node);
        }
    }

    std::vector<Lifeline> lifelines;
    lifelines.reserve(nodes.size());
    for (const NodeId node : nodes) {
        lifelines.push_back({node,
                             selection.trace->names.of(node),
                             books.holdings_of(node, entities),
                             {books.shade_of(node, nodes)}});
    }
    for (const Row& row : rows) {
        // The facts of a row of links follow each other, with at most undrawn ones between.
        std::size_t end = row.moment + 1;
        while (!row.links.empty() && end < selection.moments.size() &&
               selection.moments[end].fact != nullptr && selection.moments[end].t() == row.t &&
               selection.moments[end].fact->event == selection.moments[row.moment].fact->event) {
            ++end;
        }
        books.read_until(end);
        for (Lifeline& lifeline : lifelines) {
            lifeline.shades.push_back(books.shade_of(lifeline.node, nodes));
        }
    }
    sort_lifelines(lifelines, *selection.trace);
    return lifelines;
}

}  // namespace ghostsim::traces::sequence
