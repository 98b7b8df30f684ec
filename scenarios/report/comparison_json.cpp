#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/report/comparison_parts.hpp>
#include <ghostsim/scenarios/report/comparison_report.hpp>
#include <ghostsim/scenarios/report/json_values.hpp>

namespace ghostsim::report {
namespace {

Json spread_json(const scenarios::Distribution& samples) {
    const std::optional<Spread> spread = spread_of(samples);
    if (!spread) {
        return {};
    }
    return {{"min", spread->min},
            {"median", spread->median},
            {"max", spread->max},
            {"total", samples.sum()},
            {"samples", samples.count()}};
}

Json occurrence_json(const scenarios::Occurrence& occurrence) {
    if (occurrence.seeds == 0) {
        return {};
    }
    return {{"seeds", occurrence.seeds},
            {"first_seed", occurrence.seed},
            {"message", occurrence.example}};
}

Json breaches_json(const scenarios::Breaches& breaches) {
    Json json = spread_json(breaches.entities);
    json["seeds"] = breaches.occurrence.seeds;
    if (breaches.occurrence.seeds > 0) {
        json.update(occurrence_json(breaches.occurrence));
    }
    return json;
}

Json property_json(const scenarios::PropertyResult& property) {
    return {{"promise", name_of(property.promise.kind)},
            {"why_not", property.promise.why.empty() ? Json() : Json(property.promise.why)},
            {"violations", breaches_json(property.violations)},
            {"lapses", breaches_json(property.lapses)}};
}

Json variant_json(const scenarios::VariantResult& result, const scenarios::Comparison& comparison) {
    const scenarios::Variant& variant = result.variant;
    Json json{{"protocol", variant.scenario.protocol->name},
              {"profile", profile_of(result)},
              {"mutants", scenarios::ids_in(variant.scenario.mutants, *variant.scenario.protocol)},
              {"values", Json::object()},
              {"seed", variant.scenario.seed},
              {"properties", Json::object()},
              {"metrics", Json::object()},
              {"skipped_steps", Json::array()},
              {"ignored_options", variant.omissions.options},
              {"ignored_mutants", Json::array()},
              {"set_up_failures", occurrence_json(result.set_up_failures)},
              {"breakdowns", occurrence_json(result.breakdowns)}};
    for (std::size_t axis = 0; axis < comparison.axes.size(); ++axis) {
        const std::string& value = variant.values[axis];
        json["values"][comparison.axes[axis].path] =
            Json::accept(value) ? Json::parse(value) : Json(value);
    }
    for (const std::size_t index : properties_for(Audience::programs, comparison)) {
        json["properties"][std::string(properties::all_properties().at(index).name)] =
            property_json(result.properties[index]);
    }
    for (const std::string& name : figures_for(Audience::programs, comparison)) {
        json["metrics"][name] = spread_json(result.figures.at(name));
    }
    for (const SkippedStep& step : skipped_steps(result, comparison.seeds)) {
        json["skipped_steps"].push_back(
            {{"index", step.index}, {"step", step.step}, {"why", step.why}, {"seeds", step.seeds}});
    }
    for (const scenarios::Omissions::Part& mutant : variant.omissions.mutants) {
        json["ignored_mutants"].push_back(mutant.text);
    }
    return json;
}

}  // namespace

std::string comparison_json(const scenarios::Comparison& comparison) {
    Json json{
        {"scenario", comparison.file}, {"seeds", comparison.seeds}, {"variants", Json::array()}};
    for (const scenarios::VariantResult& result : comparison.results) {
        json["variants"].push_back(variant_json(result, comparison));
    }
    return json_line(json);
}

}  // namespace ghostsim::report
