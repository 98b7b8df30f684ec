#include <algorithm>
#include <set>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/traces/sequence/arrows.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>
#include <ghostsim/traces/sequence/lifelines.hpp>
#include <ghostsim/traces/sequence/rows.hpp>

namespace ghostsim::traces::sequence {
namespace {

constexpr std::size_t rows_after_violation_max = 10;
constexpr std::string_view filter_advice =
    "Choose a part with --entity, --node, --message, --from or --until.";

using Rows = std::span<const Row>;

bool is_violation(const Row& row) {
    return row.mark == Mark::violation;
}

/// How many rows from the beginning of the range fit into one diagram.
template <class Iterator>
std::size_t count_fitting(Iterator first, const Iterator& last, std::size_t row_limit,
                          const Focus& focus) {
    std::set<NodeId> nodes{no_node};
    std::size_t count = 0;
    for (; first != last && count < row_limit; ++first, ++count) {
        nodes.insert({first->node, focus.shows(first->peer) ? first->peer : no_node});
        if (nodes.size() > lifelines_max + 1) {
            break;
        }
    }
    return count;
}

/// All rows if they fit. Otherwise those that lead to the first violation, or else the first ones.
Rows fitting_part(Rows rows, std::size_t row_limit, const Focus& focus) {
    const std::size_t count = count_fitting(rows.begin(), rows.end(), row_limit, focus);
    const auto violation = std::ranges::find_if(rows, is_violation);
    if (violation == rows.end() || violation < rows.begin() + static_cast<std::ptrdiff_t>(count)) {
        return rows.first(count);
    }
    const std::size_t ending_size =
        count_fitting(violation, rows.end(), std::min(row_limit, rows_after_violation_max), focus);
    const Rows story = rows.first((violation - rows.begin()) + ending_size);
    return story.last(count_fitting(story.rbegin(), story.rend(), row_limit, focus));
}

/// With entities chosen, a node that they never touch adds nothing by its cells or its crash.
void drop_bystanders(std::vector<Row>& rows) {
    std::set<NodeId> involved{no_node};
    for (const Row& row : rows) {
        if (row.entity != no_entity || is_violation(row)) {
            involved.insert({row.node, row.peer});
        }
    }
    std::erase_if(rows, [&](const Row& row) { return !involved.contains(row.node); });
}

std::string describe_cut(Rows rows, Rows part) {
    const std::size_t before = part.data() - rows.data();
    const std::size_t after = rows.size() - before - part.size();
    std::vector<std::string> losses;
    if (before > 0) {
        losses.push_back(fmt::format("{} earlier rows, from {} on", fmt::group_digits(before),
                                     sim::format_time(rows.front().t)));
    }
    if (after > 0) {
        losses.push_back(fmt::format("{} later rows, up to {}", fmt::group_digits(after),
                                     sim::format_time(rows.back().t)));
    }
    return losses.empty() ? ""
                          : fmt::format("Cut: {}, are not drawn. {}", fmt::join(losses, ", and "),
                                        filter_advice);
}

}  // namespace

std::size_t Diagram::column_of(NodeId node) const {
    const auto found = std::ranges::find(lifelines, node, &Lifeline::node);
    return found == lifelines.end() ? no_column : found - lifelines.begin();
}

bool Diagram::needs_own_row(std::size_t send) const {
    const Row& row = rows.at(send);
    if (row.other_end == no_row || row.is_overtaken || !row.remark.empty()) {
        return true;
    }
    return std::ranges::any_of(
        Rows(rows).subspan(send, row.other_end - send), [&row](const Row& between) {
            return !between.links.empty() || (between.node == row.node &&
                                              (between.kind == Row::Kind::receive ||
                                               between.mark == Mark::crash || between.t != row.t));
        });
}

Diagram readable_diagram(const Trace& trace, const RenderOptions& options, std::size_t row_limit) {
    const Focus focus = focus_on(trace, options);
    std::vector<Row> rows = rows_of(focus);
    if (focus.is_about_entities_only) {
        drop_bystanders(rows);
    }
    const Rows part = fitting_part(rows, row_limit, focus);
    const EntityId subject = subject_of(focus, part);
    const auto violation = std::ranges::find_if(part, is_violation);
    Diagram diagram{.title = trace.title,
                    .headline = violation != part.end() ? violation->text : "",
                    .caption = focus.selection.caption,
                    .cut = describe_cut(rows, part),
                    .subject = subject != no_entity ? trace.names.of(subject) : "",
                    .lifelines = lifelines_of(focus, part, subject),
                    .rows = {part.begin(), part.end()}};
    join_arrows(diagram.rows, focus);
    return diagram;
}

}  // namespace ghostsim::traces::sequence
