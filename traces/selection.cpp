#include <algorithm>
#include <map>
#include <ranges>
#include <span>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/selection.hpp>

namespace ghostsim::traces {
namespace {

using sim::format_time;

EntityId entity_named(const Names& names, const std::string& name) {
    constexpr std::size_t listed_max = 12;
    const std::span entities(names.entities);
    const auto found = std::ranges::find(entities, name);
    if (found != entities.end()) {
        return id_at<EntityId>(found - entities.begin());
    }
    throw InputError(fmt::format(
        "the trace has no entity \"{}\"; it has {}{}{}", name, entities.empty() ? "none" : "",
        fmt::join(entities.first(std::min(entities.size(), listed_max)), ", "),
        entities.size() > listed_max ? " and more" : ""));
}

/// How many facts come before the violation.
std::size_t position_of(const Violation& violation, const std::vector<const Fact*>& facts,
                        bool has_global_clock) {
    if (has_global_clock) {
        return std::ranges::upper_bound(facts, violation.t, {}, &Fact::t) - facts.begin();
    }
    const auto last = std::ranges::find_if(std::ranges::reverse_view(facts), [&](const Fact* fact) {
        return fact->t <= violation.t &&
               (violation.node == no_node || fact->node == violation.node);
    });
    return facts.rend() - last;
}

std::vector<Moment> all_moments(const Trace& trace) {
    const std::vector<const Fact*> facts = causal_order(trace);
    std::multimap<std::size_t, const Violation*> violations;
    for (const Violation& violation : trace.violations) {
        violations.emplace(position_of(violation, facts, trace.has_global_clock), &violation);
    }
    std::vector<Moment> moments;
    moments.reserve(facts.size() + violations.size());
    auto next = violations.begin();
    for (std::size_t position = 0; position <= facts.size(); ++position) {
        for (; next != violations.end() && next->first == position; ++next) {
            moments.push_back({.violation = next->second});
        }
        if (position < facts.size()) {
            moments.push_back({.fact = facts[position]});
        }
    }
    return moments;
}

/// Where set-up ends, unless that would hide a violation or all that was asked for.
Time default_beginning(const Trace& trace, const std::vector<Moment>& moments, Time until) {
    if (moments.empty()) {
        return trace.start;
    }
    const Time first = std::ranges::min(moments, {}, &Moment::t).t();
    const bool is_setup_wanted =
        until < trace.start ||
        std::ranges::any_of(
            trace.violations, [&](const Violation& broken) { return broken.t < trace.start; });
    return is_setup_wanted ? first : std::max(first, trace.start);
}

void check_window(const std::vector<Moment>& moments, const RenderOptions& options) {
    if (options.from && options.until && *options.from > *options.until) {
        throw InputError(fmt::format("--from {} is later than --until {}",
                                     format_time(*options.from), format_time(*options.until)));
    }
    if (moments.empty()) {
        return;
    }
    const auto [first, last] = std::ranges::minmax(moments, {}, &Moment::t);
    if (options.from.value_or(first.t()) > last.t() ||
        options.until.value_or(last.t()) < first.t()) {
        throw InputError(
            fmt::format("--from and --until select nothing: the trace runs from {} to {}",
                        format_time(first.t()), format_time(last.t())));
    }
}

std::string caption_of(const Selection& selection, const RenderOptions& options) {
    const Trace& trace = *selection.trace;
    std::vector<std::string> remarks;
    if (options.entity) {
        remarks.push_back(fmt::format("Only {} is drawn.", *options.entity));
    }
    if (options.from) {
        remarks.push_back(fmt::format("From {}.", format_time(*options.from)));
    }
    if (options.until) {
        remarks.push_back(fmt::format("Until {}.", format_time(*options.until)));
    }
    const std::size_t hidden = trace.violations.size() -
                               std::ranges::count_if(selection.moments, [](const Moment& moment) {
                                   return moment.violation != nullptr && moment.is_drawn;
                               });
    if (hidden > 0) {
        remarks.push_back(
            fmt::format("That hides {} violation{}.", hidden, hidden == 1 ? "" : "s"));
    }
    if (!trace.has_global_clock) {
        remarks.emplace_back("Each node has its own clock.");
    }
    return fmt::format("{}", fmt::join(remarks, " "));
}

}  // namespace

Selection select(const Trace& trace, const RenderOptions& options) {
    Selection selection{.trace = &trace, .moments = all_moments(trace)};
    check_window(selection.moments, options);
    const Time until = options.until.value_or(Time::max());
    selection.from = options.from.value_or(default_beginning(trace, selection.moments, until));

    if (options.entity) {
        selection.entity = entity_named(trace.names, *options.entity);
        std::erase_if(selection.moments, [&](const Moment& moment) {
            const EntityId entity =
                moment.fact != nullptr ? moment.fact->entity : moment.violation->entity;
            const bool is_second = moment.fact != nullptr && moment.fact->other == selection.entity;
            return entity != no_entity && entity != selection.entity && !is_second;
        });
    }
    for (Moment& moment : selection.moments) {
        moment.is_drawn = moment.t() >= selection.from && moment.t() <= until;
    }
    selection.caption = caption_of(selection, options);
    return selection;
}

std::string describe(const Violation& violation) {
    return fmt::format("{} is violated{}{}", violation.property,
                       violation.message.empty() ? "" : ": ", violation.message);
}

}  // namespace ghostsim::traces
