#include <algorithm>
#include <map>
#include <ranges>
#include <span>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/selection.hpp>

namespace ghostsim::traces {
namespace {

using sim::format_time;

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
    if (const std::vector<std::string>& chosen = options.entities; !chosen.empty()) {
        remarks.push_back(fmt::format("Only {} {} drawn.", fmt::join(chosen, ", "),
                                      chosen.size() == 1 ? "is" : "are"));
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
    // Facts speak BigWorld's words. Only the states view has a rival's own.
    if (const std::string& protocol = trace.setting.protocol;
        options.view != View::states && (protocol == "epoch" || protocol == "handoff")) {
        remarks.push_back(
            fmt::format("In {}, a ghost is the frozen copy that a move leaves{}.", protocol,
                        protocol == "handoff" ? ", and the Base is the gateway" : ""));
    }
    return fmt::format("{}", fmt::join(remarks, " "));
}

}  // namespace

std::size_t index_among(std::span<const std::string> names, const std::string& name,
                        std::string_view kind) {
    constexpr std::size_t listed_max = 24;
    const auto found = std::ranges::find(names, name);
    if (found != names.end()) {
        return found - names.begin();
    }
    throw InputError(fmt::format("the trace has no {} \"{}\"; it has {}{}{}", kind, name,
                                 names.empty() ? "none" : "",
                                 fmt::join(names.first(std::min(names.size(), listed_max)), ", "),
                                 names.size() > listed_max ? " and more" : ""));
}

Selection select(const Trace& trace, const RenderOptions& options) {
    Selection selection{.trace = &trace, .moments = all_moments(trace)};
    check_window(selection.moments, options);
    const Time until = options.until.value_or(Time::max());
    selection.from = options.from.value_or(default_beginning(trace, selection.moments, until));

    for (const std::string& name : options.entities) {
        selection.entities.insert(
            id_at<EntityId>(index_among(trace.names.entities, name, "entity")));
    }
    if (selection.entities.size() == 1) {
        selection.entity = *selection.entities.begin();
    }
    if (!selection.entities.empty()) {
        std::erase_if(selection.moments, [&chosen = selection.entities](const Moment& moment) {
            const EntityId entity =
                moment.fact != nullptr ? moment.fact->entity : moment.violation->entity;
            const bool is_second = moment.fact != nullptr && chosen.contains(moment.fact->other);
            return entity != no_entity && !chosen.contains(entity) && !is_second;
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
