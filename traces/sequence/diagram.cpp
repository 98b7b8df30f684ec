#include <algorithm>
#include <map>
#include <set>
#include <span>

#include <fmt/format.h>

#include <ghostsim/traces/sequence/diagram.hpp>
#include <ghostsim/traces/sequence/rows.hpp>

namespace ghostsim::traces::sequence {
namespace {

/// More than anyone reads, and less than a PNG can hold.
constexpr std::size_t rows_max = 300;
constexpr std::size_t lifelines_max = 16;
constexpr std::size_t rows_after_violation_max = 10;
constexpr std::size_t holdings_listed_max = 4;
constexpr std::string_view filter_advice = "Choose a part with --entity, --from and --until.";

using Rows = std::span<const Row>;

bool is_violation(const Row& row) {
    return row.tone == Tone::violation;
}

/// How many rows from the beginning of the range fit into one diagram.
template <class Iterator>
std::size_t count_fitting(Iterator first, const Iterator& last) {
    std::set<NodeId> nodes{no_node};
    std::size_t count = 0;
    for (; first != last && count < rows_max; ++first, ++count) {
        nodes.insert({first->node, first->peer});
        if (nodes.size() > lifelines_max + 1) {
            break;
        }
    }
    return count;
}

/// All rows if they fit. Otherwise those that lead to the first violation, or else the first ones.
Rows fitting_part(Rows rows) {
    const std::size_t count = count_fitting(rows.begin(), rows.end());
    const auto violation = std::ranges::find_if(rows, is_violation);
    if (violation == rows.end() || violation < rows.begin() + static_cast<std::ptrdiff_t>(count)) {
        return rows.first(count);
    }
    const Rows ending(violation, rows.end());
    const std::size_t ending_size =
        std::min(count_fitting(ending.begin(), ending.end()), rows_after_violation_max);
    const Rows story = rows.first(rows.size() - ending.size() + ending_size);
    return story.last(count_fitting(story.rbegin(), story.rend()));
}

/// With one entity chosen, a node that it never touches adds nothing by its cells or its crash.
void drop_bystanders(std::vector<Row>& rows) {
    std::set<NodeId> involved{no_node};
    for (const Row& row : rows) {
        if (row.entity != no_entity || is_violation(row)) {
            involved.insert({row.node, row.peer});
        }
    }
    std::erase_if(rows, [&](const Row& row) { return !involved.contains(row.node); });
}

struct Holdings {
    std::set<EntityId> reals;
    std::set<EntityId> ghosts;

    void read(const Fact& fact) {
        if (fact.event == Event::real_gain) {
            reals.insert(fact.entity);
            ghosts.erase(fact.entity);
        } else if (fact.event == Event::real_lose) {
            reals.erase(fact.entity);
            if (fact.name != cause::destroy) {
                ghosts.insert(fact.entity);
            }
        } else if (fact.event == Event::ghost_create) {
            ghosts.insert(fact.entity);
        } else if (fact.event == Event::ghost_delete) {
            ghosts.erase(fact.entity);
        } else if (fact.event == Event::node_crash) {
            *this = {};
        }
    }
};

std::map<NodeId, Holdings> holdings_before(const Selection& selection, Rows rows) {
    std::map<NodeId, Holdings> holdings;
    const std::span moments(selection.moments);
    for (const Moment& moment : rows.empty() ? moments : moments.first(rows.front().moment)) {
        if (moment.fact != nullptr &&
            (moment.fact->entity != no_entity || moment.fact->event == Event::node_crash) &&
            (!rows.empty() || moment.t() < selection.from)) {
            holdings[moment.fact->node].read(*moment.fact);
        }
    }
    return holdings;
}

void list_holding(Lifeline& lifeline, Tone role, const std::set<EntityId>& entities,
                  const Names& names) {
    if (entities.empty()) {
        return;
    }
    std::vector<std::string_view> listed;
    listed.reserve(entities.size());
    for (const EntityId entity : entities) {
        listed.emplace_back(names.of(entity));
    }
    std::ranges::sort(listed);
    listed.resize(std::min(listed.size(), holdings_listed_max));
    const std::size_t unlisted = entities.size() - listed.size();
    lifeline.holdings.push_back(
        {role,
         fmt::format("{}: {}{}", role == Tone::real ? "real" : "ghost", fmt::join(listed, ", "),
                     unlisted > 0 ? fmt::format(" and {} more", unlisted) : "")});
}

/// Bases go to the left, so that their arrows cross fewer lifelines. The rest go by name.
void sort_lifelines(std::vector<Lifeline>& lifelines, const Trace& trace) {
    std::set<NodeId> bases;
    for (const Fact& fact : trace.facts) {
        if (fact.event == Event::base_create || fact.event == Event::base_route) {
            bases.insert(fact.node);
        }
    }
    std::ranges::sort(lifelines, {}, [&bases](const Lifeline& lifeline) {
        return std::pair(!bases.contains(lifeline.node), std::string_view(lifeline.name));
    });
}

std::vector<Lifeline> lifelines_of(const Selection& selection, Rows rows) {
    std::map<NodeId, Holdings> holdings = holdings_before(selection, rows);
    std::set<NodeId> nodes;
    for (const Row& row : rows) {
        nodes.insert({row.node, row.peer});
    }
    for (const auto& [node, held] : holdings) {
        if (nodes.size() < lifelines_max && !(held.reals.empty() && held.ghosts.empty())) {
            nodes.insert(node);
        }
    }
    nodes.erase(no_node);

    const Names& names = selection.trace->names;
    std::vector<Lifeline> lifelines;
    for (const NodeId node : nodes) {
        Lifeline& lifeline = lifelines.emplace_back(Lifeline{.node = node, .name = names.of(node)});
        list_holding(lifeline, Tone::real, holdings[node].reals, names);
        list_holding(lifeline, Tone::ghost, holdings[node].ghosts, names);
    }
    sort_lifelines(lifelines, *selection.trace);
    return lifelines;
}

Diagram diagram_of(const Selection& selection) {
    std::vector<Row> rows = rows_of(selection);
    if (selection.entity != no_entity) {
        drop_bystanders(rows);
    }
    const Rows part = fitting_part(rows);
    Diagram diagram{.title = selection.trace->title,
                    .caption = selection.caption,
                    .lifelines = lifelines_of(selection, part),
                    .rows = {part.begin(), part.end()}};
    const std::size_t before = part.data() - rows.data();
    const std::size_t after = rows.size() - before - part.size();
    if (before > 0) {
        diagram.cut_before = fmt::format("Cut: {} earlier rows, from {} on, are not drawn. {}",
                                         before, sim::format_time(rows.front().t), filter_advice);
    }
    if (after > 0) {
        diagram.cut_after = fmt::format("Cut: {} later rows, up to {}, are not drawn. {}", after,
                                        sim::format_time(rows.back().t), filter_advice);
    }
    return diagram;
}

}  // namespace

Diagram readable_diagram(const Trace& trace, const RenderOptions& options) {
    Diagram whole = diagram_of(select(trace, options));
    const auto violation = std::ranges::find_if(whole.rows, is_violation);
    if (options.entity || trace.names.entities.size() == 1 || whole.cut_before.empty() ||
        violation == whole.rows.end() || violation->entity == no_entity) {
        return whole;
    }
    // The whole story of the entity that broke says more than the last moments of all entities.
    RenderOptions narrower = options;
    narrower.entity = trace.names.of(violation->entity);
    Diagram diagram = diagram_of(select(trace, narrower));
    diagram.cut_before =
        fmt::format("Cut: the trace is too long, so only {} is drawn. {}", *narrower.entity,
                    diagram.cut_before.empty() ? filter_advice : diagram.cut_before);
    return diagram;
}

}  // namespace ghostsim::traces::sequence
