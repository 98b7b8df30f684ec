#include <algorithm>
#include <map>

#include <fmt/format.h>

#include <ghostsim/traces/sequence/arrows.hpp>

namespace ghostsim::traces::sequence {
namespace {

void pair_ends(std::vector<Row>& rows) {
    std::map<std::size_t, std::size_t> sends;
    for (std::size_t index = 0; index < rows.size(); ++index) {
        Row& row = rows[index];
        if (row.kind == Row::Kind::send) {
            sends[row.arrow] = index;
        } else if (row.kind == Row::Kind::receive && sends.contains(row.arrow)) {
            row.other_end = sends[row.arrow];
            rows[row.other_end].other_end = index;
        }
    }
}

/// What the arrow itself cannot show about its ends.
std::string remark_on_ends(const Row& row, const std::vector<Row>& rows, const Focus& focus) {
    if (row.other_end != no_row) {
        const NodeId addressee = rows[row.other_end].peer;
        const bool is_diverted =
            row.kind == Row::Kind::receive && addressee != no_node && addressee != row.node;
        return is_diverted
                   ? fmt::format(", by way of {}", focus.selection.trace->names.of(addressee))
                   : "";
    }
    if (row.kind == Row::Kind::send && !row.is_paired) {
        // One that leaves at the very end has had no time to.
        return row.t == rows.back().t ? "" : ", which does not arrive";
    }
    if (!row.is_paired || !focus.shows(row.peer)) {
        return "";
    }
    return row.kind == Row::Kind::send ? ", which arrives later" : ", sent earlier";
}

/// By row: the latest row of each node that it follows from.
std::vector<std::map<NodeId, std::size_t>> vector_clocks(const std::vector<Row>& rows) {
    std::vector<std::map<NodeId, std::size_t>> clocks;
    std::map<NodeId, std::map<NodeId, std::size_t>> by_node;
    for (const Row& row : rows) {
        auto& clock = by_node[row.node];
        if (row.kind == Row::Kind::receive && row.other_end != no_row) {
            for (const auto& [node, latest] : clocks[row.other_end]) {
                clock[node] = std::max(clock[node], latest);
            }
        }
        clock[row.node] = clocks.size();
        clocks.push_back(clock);
    }
    return clocks;
}

/// Two messages that merely race are no news. One overtakes another if it follows from the step
/// that sent that one, and yet arrives first.
void find_overtaking(std::vector<Row>& rows, const Names& names) {
    const auto clocks = vector_clocks(rows);
    const auto follows_from = [&](std::size_t later, std::size_t send) {
        const auto latest = clocks[later].find(rows[send].node);
        return latest != clocks[later].end() &&
               (latest->second >= send ||
                (rows[later].node != rows[send].node && rows[latest->second].t == rows[send].t));
    };
    const auto is_arrowhead = [](const Row& row) {
        return row.kind == Row::Kind::receive && row.other_end != no_row;
    };
    for (auto first = rows.begin(); first != rows.end(); ++first) {
        std::vector<const Row*> overtaken;
        for (auto second = first + 1; second != rows.end() && is_arrowhead(*first); ++second) {
            if (is_arrowhead(*second) && !second->is_overtaken && second->node == first->node &&
                second->entity == first->entity &&
                follows_from(first->other_end, second->other_end)) {
                rows[second->other_end].is_overtaken = second->is_overtaken = true;
                overtaken.push_back(&rows[second->other_end]);
            }
        }
        if (!overtaken.empty()) {
            first->add_remark(fmt::format("; it has overtaken {} from {}{}",
                                          overtaken.back()->label, names.of(overtaken.back()->node),
                                          overtaken.size() > 1 ? ", among others" : ""));
        }
    }
}

}  // namespace

void join_arrows(std::vector<Row>& rows, const Focus& focus) {
    pair_ends(rows);
    for (Row& row : rows) {
        if (row.kind != Row::Kind::note) {
            row.add_remark(remark_on_ends(row, rows, focus));
        }
    }
    find_overtaking(rows, focus.selection.trace->names);
}

}  // namespace ghostsim::traces::sequence
