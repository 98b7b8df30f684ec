#include <algorithm>
#include <stdexcept>

#include <fmt/format.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/run/live_run.hpp>
#include <ghostsim/scenarios/run/recent_facts.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/sim/simulation.hpp>

namespace ghostsim::scenarios {
namespace {

/// Returns whether the last step taken gave up on a world that would not calm down.
bool take_steps(LiveRun& live, const Scenario& scenario, Purpose purpose, Improviser* improviser,
                Outcome& outcome) {
    bool is_restless = false;
    const auto has_more = [&] {
        return improviser != nullptr && live.is_sound() && improviser->add_steps();
    };
    for (std::size_t index = 0; index < scenario.steps.size() || has_more(); ++index) {
        if (!live.is_sound() || outcome.complaint) {
            outcome.unused_steps.push_back(index);
            continue;
        }
        const Refusal refusal = live.take_step(index);
        if (!refusal) {
            continue;
        }
        if (improviser != nullptr) {
            improviser->on_refusal();
        }
        const Step& step = scenario.steps[index];
        if (purpose == Purpose::search || step.is_optional) {
            outcome.unused_steps.push_back(index);
        } else {
            outcome.complaint = fmt::format("steps[{}] at {}, {}: {}", index,
                                            sim::format_time(live.cluster().simulation().now()),
                                            std::holds_alternative<step::Assert>(step.what)
                                                ? "assert"
                                                : format_step(step, scenario),
                                            *refusal);
            is_restless = live.is_storming() || std::holds_alternative<step::Settle>(step.what) ||
                          std::holds_alternative<step::Wait>(step.what);
        }
    }
    return is_restless;
}

void take_results(const LiveRun& live, Purpose purpose, Outcome& outcome) {
    outcome.digest = live.digest();
    outcome.stats = live.stats();
    if (purpose != Purpose::search) {
        outcome.migrations = live.final_migrations();
        outcome.entities = live.cluster().inspect();
        outcome.felt = live.felt();
    }
}

void take_every_step(LiveRun& live, const Scenario& scenario, Outcome& outcome) {
    for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
        const Refusal refusal = live.take_step(index);
        if (refusal && !std::holds_alternative<step::Assert>(scenario.steps[index].what)) {
            outcome.unused_steps.push_back(index);
            outcome.refused_steps.push_back({index, std::string(*refusal)});
        }
    }
}

Outcome play_to_the_end(const Scenario& scenario, const WorldSpec& world, FactSink* observer) {
    Outcome outcome;
    LiveRun live(scenario, world);
    live.observe_with(observer);
    live.measure();
    live.outlast_violations();
    try {
        outcome.complaint = live.set_up();
        outcome.start = live.cluster().simulation().now();
        take_every_step(live, scenario, outcome);
        live.finish();
        take_results(live, Purpose::compare, outcome);
        if (live.is_sound()) {
            live.hunt_leaks();
        }
    } catch (const std::logic_error& error) {
        // A model may take for granted what its protocol has just failed to keep.
        if (live.is_sound() && live.judge().lapses().empty()) {
            throw;
        }
        outcome.breakdown = error.what();
    }
    outcome.violations = live.violations();
    outcome.lapses = live.judge().lapses();
    outcome.passed = outcome.violations.empty();
    return outcome;
}

Outcome play(const Scenario& scenario, const WorldSpec& world, const RunOptions& options,
             Improviser* improviser = nullptr) {
    Outcome outcome;
    LiveRun live(scenario, world);
    live.observe_with(improviser != nullptr ? improviser : options.observer);
    if (options.purpose == Purpose::replay) {
        live.measure();
    }
    if (options.shows_scenery && options.observer != nullptr) {
        live.show_scenery();
    }
    outcome.complaint = live.set_up();
    outcome.start = live.cluster().simulation().now();
    const bool is_restless = take_steps(live, scenario, options.purpose, improviser, outcome);
    live.observe_with(options.observer);
    if (live.is_sound()) {
        live.finish();
    }
    take_results(live, options.purpose, outcome);
    // The results are taken, so the final state itself can serve as the copy to destroy.
    if (live.is_sound()) {
        live.hunt_leaks();
    }

    outcome.violations = live.violations();
    outcome.lapses = live.judge().lapses();
    if (!live.is_sound()) {
        outcome.symptom = live.tally().symptom_of(outcome.violations.front());
    }
    if (is_restless && outcome.violated("progress")) {
        outcome.complaint.reset();
    }
    const std::optional<std::string>& expected = scenario.expected_violation;
    if (expected && !outcome.violated(*expected) && !outcome.only_lapsed(*expected) &&
        !outcome.complaint) {
        outcome.complaint =
            fmt::format("expected a violation of {}, but that property held", *expected);
    }
    outcome.passed = !outcome.complaint && (expected || outcome.violations.empty());
    return outcome;
}

}  // namespace

bool Outcome::violated(std::string_view property) const {
    return std::ranges::find(violations, property, &Violation::property) != violations.end();
}

bool Outcome::only_lapsed(std::string_view property) const {
    return !violated(property) && find_by(lapses, &Violation::property, property) != nullptr;
}

Switches switched_off_in(const Scenario& scenario) {
    Switches off = scenario.mutants;
    const auto switches = scenario.protocol->switches;
    for (std::size_t index = 0; scenario.profile == Profile::stock && index < switches.size();
         ++index) {
        off[index] = off[index] || switches[index].kind == SwitchKind::repair;
    }
    return off;
}

Outcome run(const Scenario& scenario, const RunOptions& options) {
    const std::optional<WorldSpec> crowded =
        scenario.crowds.empty() ? std::nullopt : std::optional(populated_world(scenario));
    const WorldSpec& world = crowded ? *crowded : scenario.world;
    if (options.purpose == Purpose::compare) {
        return play_to_the_end(scenario, world, options.observer);
    }
    Outcome outcome = play(scenario, world, options);
    if (!outcome.violations.empty() && options.purpose == Purpose::replay) {
        RecentFacts recent(outcome.violations, world.names);
        play(scenario, world, {.observer = &recent});
    }
    if (!outcome.lapses.empty() && options.purpose == Purpose::replay) {
        RecentFacts recent(outcome.lapses, world.names, RecentFacts::Until::its_time);
        play(scenario, world, {.observer = &recent});
    }
    return outcome;
}

Outcome improvise(const Scenario& scenario, Improviser& improviser) {
    return play(scenario, scenario.world, {.purpose = Purpose::search}, &improviser);
}

}  // namespace ghostsim::scenarios
