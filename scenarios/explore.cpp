#include <algorithm>

#include <fmt/format.h>

#include <ghostsim/scenarios/explore.hpp>
#include <ghostsim/scenarios/explore/counterexample.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/promises.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::scenarios {
namespace {

using End = sim::Exploration::End;
using exploring::Plan;

ExploreResult bounds_of(const Plan& plan) {
    ExploreResult result{.property_count = promised_properties(*plan.scenario.protocol).size(),
                         .app_count = plan.scenario.world.apps.size(),
                         .timed_steps = plan.scenario.steps.size(),
                         .interleaved_steps = plan.script.size()};
    for (const MoveKind kind : plan.scope.kinds) {
        result.kinds.push_back(format::move_kind_names.at(index_of(kind)));
    }
    for (const EntityId entity : plan.scope.entities) {
        result.entities.push_back(plan.scenario.world.names.of(entity));
    }
    return result;
}

std::vector<std::string> texts_of_untaken(const Plan& plan, std::vector<Step> untaken,
                                          std::span<const std::atomic<bool>> was_taken) {
    for (std::size_t index = 0; index < plan.script.size(); ++index) {
        if (!was_taken[index]) {
            untaken.push_back(plan.script[index].step);
        }
    }
    std::vector<std::string> texts;
    for (const Step& step : untaken) {
        if (!step.is_optional) {
            texts.push_back(format_step(step, plan.scenario));
        }
    }
    return texts;
}

Counterexample describe(Scenario scenario, std::uint32_t actions) {
    const Violation violation = violation_in(scenario);
    scenario.name = fmt::format("{} fails in an exhaustive search", violation.property);
    // It is empty, or else the shrinker's remark on luck.
    const std::string remark = scenario.description.empty() ? "" : " " + scenario.description;
    scenario.description = violation.message + remark;
    return {std::move(scenario), violation, actions};
}

ExploreResult search(const Plan& plan, const ExploreOptions& options, bool uses_symmetry) {
    std::vector<Step> untaken;
    exploring::FrozenRun start(plan, &untaken);
    start.begin();
    std::atomic<bool> has_met_timeout_bound = false;
    std::vector<std::atomic<bool>> was_taken(plan.script.size());
    const exploring::Rules rules{
        &plan, &options,
        uses_symmetry ? exploring::Symmetry(plan, start.involved()) : exploring::Symmetry(),
        &has_met_timeout_bound, was_taken};
    const sim::Exploration found = sim::explore(exploring::State(rules, start), options.limits);

    ExploreResult result = bounds_of(plan);
    result.end = found.end;
    result.counts = found.counts;
    result.used_symmetry = rules.symmetry.has_twins();
    result.has_met_timeout_bound = has_met_timeout_bound;
    // Each step of the script has a layer of its own.
    const auto script_length = static_cast<std::uint32_t>(plan.script.size());
    const std::uint32_t failing_actions =
        found.counts.layers_done - std::min(found.counts.layers_done, script_length);
    if (found.end == End::exhausted) {
        result.actions_exhausted = options.actions;
        result.untaken_steps = texts_of_untaken(plan, std::move(untaken), was_taken);
    } else if (failing_actions > 0) {
        result.actions_exhausted = failing_actions - 1;
    }
    if (found.end != End::violated) {
        return result;
    }
    if (std::optional<Scenario> scenario = exploring::counterexample_of(rules, found.path)) {
        result.counterexample = describe(std::move(*scenario), failing_actions);
        return result;
    }
    // It takes other addresses, or addresses that no naming gives. The plain search tells which.
    sim::expect(result.used_symmetry, "the choices of a search replay as steps");
    return search(plan, options, false);
}

}  // namespace

ExploreResult explore(const Scenario& scenario, const ExploreOptions& options) {
    const auto start = std::chrono::steady_clock::now();
    ExploreResult result = search(exploring::plan_for(scenario, options.actions > 0), options,
                                  options.uses_symmetry && !scenario.protocol->is_added);
    result.elapsed = std::chrono::steady_clock::now() - start;
    return result;
}

}  // namespace ghostsim::scenarios
