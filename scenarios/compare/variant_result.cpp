#include <algorithm>
#include <set>
#include <utility>
#include <variant>

#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/compare/comparison.hpp>
#include <ghostsim/scenarios/metrics.hpp>

namespace ghostsim::scenarios {
namespace {

bool is_crash(const Step& step) {
    const auto* what = std::get_if<Action>(&step.what);
    return what != nullptr && std::holds_alternative<action::Crash>(*what);
}

/// Returns for how many entities the property failed.
std::size_t add_breaches(Breaches& breaches, std::string_view property, std::uint64_t seed,
                         const std::vector<Violation>& found) {
    std::set<EntityId> entities;
    for (const Violation& violation : found) {
        if (violation.property != property) {
            continue;
        }
        if (entities.empty()) {
            breaches.occurrence.add(seed, violation.message);
        }
        entities.insert(violation.entity);
    }
    breaches.entities.add(entities.size());
    return entities.size();
}

}  // namespace

void Occurrence::add(std::uint64_t in_seed, const std::string& message) {
    if (seeds++ == 0 || in_seed < seed) {
        seed = in_seed;
        example = message;
    }
}

VariantResult::VariantResult(Variant from) : variant(std::move(from)) {
    const Protocol& protocol = *variant.scenario.protocol;
    is_excused_by_crash =
        !protocol.survives_crashes && std::ranges::any_of(variant.scenario.steps, is_crash);
    for (const auto& property : ghostsim::properties::all_properties()) {
        properties.push_back({promise_of(protocol, property.name, is_excused_by_crash)});
    }
    for (const std::string& name : figure_names()) {
        figures[name];
    }
}

void VariantResult::add(std::uint64_t seed, const Outcome& outcome) {
    std::vector<Violation> violations = outcome.violations;
    std::vector<Violation> lapses = outcome.lapses;
    if (is_excused_by_crash) {
        lapses.insert(lapses.end(), violations.begin(), violations.end());
        violations.clear();
    }
    std::size_t violated = 0;
    std::size_t lapsed = 0;
    for (std::size_t index = 0; index < properties.size(); ++index) {
        const std::string_view name = ghostsim::properties::all_properties().at(index).name;
        violated += add_breaches(properties[index].violations, name, seed, violations);
        lapsed += add_breaches(properties[index].lapses, name, seed, lapses);
    }
    figures["violations"].add(violated);
    figures["lapses"].add(lapsed);

    for (const RefusedStep& refused : outcome.refused_steps) {
        refusals[{refused.index, refused.why}].add(seed, refused.why);
    }
    if (outcome.complaint) {
        set_up_failures.add(seed, *outcome.complaint);
    }
    if (outcome.breakdown) {
        // The costs of part of a run would flatter it.
        breakdowns.add(seed, *outcome.breakdown);
        return;
    }
    for (const Metric& metric : metrics_of(outcome.stats, outcome.migrations, outcome.felt)) {
        if (!metric.is_blank) {
            figures[metric.name].add(metric.value);
        }
    }
}

}  // namespace ghostsim::scenarios
