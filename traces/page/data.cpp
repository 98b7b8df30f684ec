#include <algorithm>
#include <utility>

#include <nlohmann/json.hpp>

#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/page/data.hpp>
#include <ghostsim/traces/page/marks.hpp>
#include <ghostsim/traces/page/scenery.hpp>
#include <ghostsim/traces/page/spans.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::traces::page {
namespace {

using Json = nlohmann::json;

Json printable_list(std::vector<std::string> texts) {
    for (std::string& text : texts) {
        text = printable(text);
    }
    return texts;
}

Table step_table(const Steps& steps, const Names& names, Texts& texts) {
    Table table{"t",     "node", "peer", "entity",   "event",  "sentence",
                "label", "mark", "link", "isPaired", "isCause"};
    const std::vector<Marking> markings = markings_of(steps, names);
    for (const Step& step : steps.all) {
        if (!step.is_listed) {
            continue;
        }
        const auto mark = static_cast<std::int64_t>(markings[step.number].mark);
        const std::int64_t label = texts.number_of(markings[step.number].label);
        if (const Violation* const violation = step.violation) {
            table.add({violation->t.count(), number_of(violation->node), -1,
                       number_of(violation->entity), -1, label, label, mark, 0, 0, 0});
            continue;
        }
        const Fact& fact = *step.fact;
        const bool is_linked = step.other_end != nullptr && step.other_end->is_listed;
        table.add({fact.t.count(), number_of(fact.node), number_of(fact.peer),
                   number_of(fact.entity), static_cast<std::int64_t>(fact.event),
                   texts.number_of(sentence(fact, names)), label, mark,
                   is_linked ? step.other_end->number - step.number : 0,
                   step.other_end != nullptr ? 1 : 0, step.is_cause ? 1 : 0});
    }
    return table;
}

/// The one whose real changes hands most, among the causes if there are any.
EntityId busiest_entity(const Steps& steps, const Names& names) {
    std::vector<std::pair<std::size_t, std::size_t>> counts(names.entities.size());
    for (const Step& step : steps.all) {
        if (step.is_listed && step.fact != nullptr && step.fact->entity != no_entity) {
            auto& [causes, moves] = counts[index_of(step.fact->entity)];
            causes += step.is_cause ? 1 : 0;
            moves += step.fact->event == Event::real_lose ? 1 : 0;
        }
    }
    return counts.empty() ? no_entity
                          : id_at<EntityId>(std::ranges::max_element(counts) - counts.begin());
}

/// The traffic of a crowd is a tangle, so without a cause to show, the page follows one of it.
std::string_view first_shown(const Steps& steps, const Trace& trace, const RenderOptions& options) {
    constexpr std::size_t few_entities = 4;
    if (options.draws_everything) {
        return "all";
    }
    if (std::ranges::any_of(steps.all,
                            [](const Step& step) { return step.is_listed && step.is_cause; })) {
        return "cause";
    }
    const bool is_crowd = trace.names.entities.size() > few_entities && options.entities.empty();
    return is_crowd ? "subject" : "all";
}

/// The page opens at the time asked for, or else at the violation, or else where set-up ends.
Json opening_of(const Steps& steps, const Trace& trace, const RenderOptions& options) {
    const auto violation = std::ranges::find_if(
        steps.all, [](const Step& step) { return step.is_listed && step.violation != nullptr; });
    const bool has_violation = violation != steps.all.end();
    std::int64_t number = has_violation ? violation->number : 0;
    if (options.at || !has_violation) {
        const auto later = std::ranges::find_if(steps.all, [&](const Step& step) {
            return options.at ? step.t() > *options.at : step.t() >= trace.start;
        });
        number = later == steps.all.end() ? steps.listed : later->number;
        number = std::clamp<std::int64_t>(number - (options.at ? 1 : 0), 0, steps.listed - 1);
    }
    EntityId entity = steps.entity;
    if (entity == no_entity && has_violation) {
        entity = violation->violation->entity;
    }
    return {
        {"step", number},
        {"entity", number_of(entity != no_entity ? entity : busiest_entity(steps, trace.names))},
        {"show", first_shown(steps, trace, options)},
    };
}

Json violations_of(const Steps& steps) {
    Json violations = Json::array();
    for (const Step& step : steps.all) {
        if (step.is_listed && step.violation != nullptr) {
            violations.push_back({{"step", step.number},
                                  {"property", printable(step.violation->property)},
                                  {"message", printable(step.violation->message)}});
        }
    }
    return violations;
}

}  // namespace

std::string data_of(const Trace& trace, const RenderOptions& options) {
    const Steps steps = steps_of(trace, options);
    Texts texts;
    Json data{
        {"title", printable(trace.title)},
        {"caption", printable(steps.caption)},
        {"hasGlobalClock", trace.has_global_clock},
        {"opening", opening_of(steps, trace, options)},
        {"violations", violations_of(steps)},
        {"nodes", printable_list(trace.names.nodes)},
        {"entities", printable_list(trace.names.entities)},
        {"spaces", printable_list(trace.names.spaces)},
        {"marks", mark_names},
        {"kinds", span_kind_names},
    };
    for (const EventInfo& event : all_events()) {
        data["events"].push_back(event.name);
    }
    data["tables"]["steps"] = step_table(steps, trace.names, texts).to_json();
    data["tables"]["spans"] = spans_of(steps, trace.names, texts).to_json();
    data["tables"]["places"] = places_of(steps).to_json();
    data["tables"]["areas"] = areas_of(steps).to_json();
    data["texts"] = printable_list(texts.all());
    return data.dump();
}

}  // namespace ghostsim::traces::page
