#include <algorithm>
#include <functional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/sequence/focus.hpp>
#include <ghostsim/traces/slice.hpp>

namespace ghostsim::traces::sequence {
namespace {

void add_remark(Selection& selection, std::string_view remark) {
    selection.caption += selection.caption.empty() ? "" : " ";
    selection.caption += remark;
}

/// Returns how many facts it hid.
std::size_t hide_facts(Selection& selection, const std::function<bool(const Fact&)>& is_unwanted) {
    std::size_t count = 0;
    for (Moment& moment : selection.moments) {
        if (moment.is_drawn && moment.fact != nullptr && is_unwanted(*moment.fact)) {
            moment.is_drawn = false;
            ++count;
        }
    }
    return count;
}

const Violation* first_violation(const Selection& selection) {
    const std::vector<Violation>& violations = selection.trace->violations;
    const auto first = std::ranges::find_if(violations, [&](const Violation& violation) {
        return selection.entities.empty() || violation.entity == no_entity ||
               selection.entities.contains(violation.entity);
    });
    return first == violations.end() ? nullptr : &*first;
}

void keep_slice(Selection& selection, const Violation& violation) {
    const Trace& trace = *selection.trace;
    const std::vector<bool> slice = causal_slice(trace, causal_order(trace), violation);
    const std::size_t hidden =
        hide_facts(selection, [&](const Fact& fact) { return !slice[&fact - trace.facts.data()]; });
    if (hidden > 0) {
        add_remark(selection,
                   fmt::format("Only what led to the violation is drawn; --all adds {} fact{}.",
                               fmt::group_digits(hidden), hidden == 1 ? "" : "s"));
    }
    // Its story is not drawn, so it would stand there without a cause.
    std::size_t others = 0;
    for (Moment& moment : selection.moments) {
        if (moment.is_drawn && moment.violation != nullptr &&
            (moment.violation->entity != violation.entity || moment.t() != violation.t)) {
            moment.is_drawn = false;
            ++others;
        }
    }
    if (others > 0) {
        add_remark(selection, fmt::format("--all also shows {} other violation{}.", others,
                                          others == 1 ? "" : "s"));
    }
}

void keep_messages(Selection& selection, const std::vector<std::string>& chosen) {
    std::set<std::string_view> seen;
    for (const Fact& fact : selection.trace->facts) {
        if (is_about_a_message(fact) && !fact.name.empty()) {
            seen.insert(fact.name);
        }
    }
    const std::vector<std::string> known(seen.begin(), seen.end());
    std::set<std::string_view> wanted;
    for (const std::string& name : chosen) {
        wanted.insert(known[index_among(known, name, "message")]);
    }
    hide_facts(selection, [&wanted](const Fact& fact) {
        return is_about_a_message(fact) && !wanted.contains(fact.name);
    });
    add_remark(selection, fmt::format("Messages: only {}.", fmt::join(chosen, ", ")));
}

void keep_nodes(Focus& focus, const std::vector<std::string>& chosen) {
    for (const std::string& name : chosen) {
        focus.nodes.insert(
            id_at<NodeId>(index_among(focus.selection.trace->names.nodes, name, "node")));
    }
    hide_facts(focus.selection, [&focus](const Fact& fact) {
        const bool is_on_a_link = fact.event == Event::link_cut || fact.event == Event::link_heal;
        return fact.node != no_node && !focus.shows(fact.node) &&
               !(is_on_a_link && focus.shows(fact.peer));
    });
    add_remark(focus.selection, fmt::format("Nodes: only {}.", fmt::join(chosen, ", ")));
}

}  // namespace

Focus focus_on(const Trace& trace, const RenderOptions& options) {
    Focus focus{.selection = select(trace, options)};
    focus.violation = first_violation(focus.selection);
    if (!options.nodes.empty()) {
        keep_nodes(focus, options.nodes);
    }
    if (!options.messages.empty()) {
        keep_messages(focus.selection, options.messages);
    }
    if (focus.violation != nullptr && !options.draws_everything) {
        keep_slice(focus.selection, *focus.violation);
    } else {
        focus.is_about_entities_only = !focus.selection.entities.empty();
    }
    return focus;
}

bool is_about_a_message(const Fact& fact) {
    return info_of(fact.event).name_key == "message";
}

}  // namespace ghostsim::traces::sequence
