#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

/// Removes stretches of the steps of one kind, and leaves those between them.
template <class Test>
void remove_steps_that(Trials& trials, const Test& test) {
    const auto indexes = [&] {
        std::vector<std::size_t> found;
        for (std::size_t index = 0; index < trials.steps().size(); ++index) {
            if (test(trials.steps()[index])) {
                found.push_back(index);
            }
        }
        return found;
    };
    trials.remove_stretches([&] { return indexes().size(); },
                            [&](Scenario& scenario, std::size_t first, std::size_t count) {
                                const std::vector<std::size_t> chosen = indexes();
                                for (std::size_t index = first + count; index-- > first;) {
                                    erase_at(scenario.steps, chosen[index]);
                                }
                            });
}

void join_waits(Scenario& scenario) {
    std::vector<Step> joined;
    for (Step& step : scenario.steps) {
        const auto* wait = std::get_if<step::Wait>(&step.what);
        auto* previous = joined.empty() ? nullptr : std::get_if<step::Wait>(&joined.back().what);
        if (wait != nullptr && previous != nullptr) {
            previous->duration += wait->duration;
        } else {
            joined.push_back(std::move(step));
        }
    }
    scenario.steps = std::move(joined);
}

/// Puts a script's actions in the place of the step that sets it off, or at some later place.
void hoist_script(Trials& trials, std::size_t index) {
    const auto* action = std::get_if<Action>(&trials.steps()[index].what);
    if (action == nullptr || script_of(*action) == no_script) {
        return;
    }
    const Script script = trials.world().scripts[index_of(script_of(*action))];
    for (std::size_t place = index; place < trials.steps().size(); ++place) {
        if (trials.attempt([&](Scenario& scenario) {
                erase_at(scenario.steps, index);
                for (std::size_t offset = 0; offset < script.size(); ++offset) {
                    insert_at(scenario.steps, place + offset, {script[offset]});
                }
            })) {
            return;
        }
    }
}

void shrink_script(Trials& trials, std::size_t script) {
    const auto length = [&] {
        return script < trials.world().scripts.size() ? trials.world().scripts[script].size() : 0;
    };
    trials.remove_stretches(length, [&](Scenario& scenario, std::size_t first, std::size_t count) {
        erase_at(scenario.world.scripts[script], first, count);
    });
    for (std::size_t index = 0; index < length(); ++index) {
        if (const ScriptId inner = script_of(trials.world().scripts[script][index]);
            inner != no_script) {
            trials.attempt([&](Scenario& scenario) {
                Script& outer = scenario.world.scripts[script];
                const Script& actions = scenario.world.scripts[index_of(inner)];
                const auto place = outer.erase(outer.begin() + static_cast<std::ptrdiff_t>(index));
                outer.insert(place, actions.begin(), actions.end());
            });
        }
    }
}

}  // namespace

void remove_steps(Trials& trials) {
    remove_steps_that(trials, [&](const Step& step) { return is_forced(step, trials.best()); });
    // Sparing the waits keeps the other steps at their times, which many failures need.
    remove_steps_that(trials, [](const Step& step) { return !passes_time(step); });
    trials.attempt(join_waits);
    remove_steps_that(trials, [](const Step&) { return true; });
}

void remove_step_pairs(Trials& trials) {
    for (std::size_t first = 0; first < trials.steps().size(); ++first) {
        for (std::size_t second = first + 1; second < trials.steps().size(); ++second) {
            trials.attempt([&](Scenario& scenario) {
                erase_at(scenario.steps, second);
                erase_at(scenario.steps, first);
            });
        }
    }
}

void shrink_scripts(Trials& trials) {
    for (std::size_t script = 0; script < trials.world().scripts.size(); ++script) {
        shrink_script(trials, script);
    }
    for (std::size_t index = 0; index < trials.steps().size(); ++index) {
        hoist_script(trials, index);
    }
}

}  // namespace ghostsim::scenarios::shrinking
