#include <ghostsim/scenarios/explore/counterexample.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>

namespace ghostsim::scenarios::exploring {
namespace {

/// The time that runs after the last step may hold a race of its own, which the seed decides.
constexpr std::uint64_t seeds_to_try = 64;

std::string first_failure_of(const Scenario& scenario) {
    const Outcome outcome = run(scenario, {.purpose = Purpose::search});
    return outcome.violations.empty() ? "" : outcome.violations.front().property;
}

/// Takes out flushes, and the channel and count of deliveries, wherever the failure allows it.
void speak_plainly(Scenario& scenario, const std::string& property) {
    const auto attempt = [&](const auto& change) {
        Scenario candidate = scenario;
        change(candidate.steps);
        const bool survives = first_failure_of(candidate) == property;
        if (survives) {
            scenario = std::move(candidate);
        }
        return survives;
    };
    for (std::size_t index = scenario.steps.size(); index-- > 0;) {
        const Step step = scenario.steps[index];
        if (std::holds_alternative<step::Flush>(step.what)) {
            attempt([&](std::vector<Step>& steps) {
                steps.erase(steps.begin() + static_cast<std::ptrdiff_t>(index));
            });
        } else if (const auto* deliver = std::get_if<step::Deliver>(&step.what)) {
            const auto deliver_only = [&](std::optional<std::uint32_t> count) {
                return attempt([&](std::vector<Step>& steps) {
                    steps[index] = {step::Deliver{deliver->links, count}};
                });
            };
            if (!deliver_only(std::nullopt)) {
                deliver_only(1);
            }
        }
    }
}

}  // namespace

std::optional<Scenario> counterexample_of(const Rules& rules, std::span<const sim::Choice> path) {
    Scenario scenario = rules.plan->scenario;
    State state(rules, FrozenRun(*rules.plan));
    state.run().record_in(scenario.steps);
    state.run().begin();
    for (const sim::Choice choice : path) {
        state.apply(choice);
    }
    for (std::uint64_t tries = 0; tries < seeds_to_try; ++tries, ++scenario.seed) {
        if (const std::string property = first_failure_of(scenario); !property.empty()) {
            speak_plainly(scenario, property);
            scenario.description.clear();
            return shrink(std::move(scenario));
        }
    }
    return std::nullopt;
}

}  // namespace ghostsim::scenarios::exploring
