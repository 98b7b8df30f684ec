#include <ranges>
#include <utility>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/trials.hpp>
#include <ghostsim/sim/expect.hpp>
#include <ghostsim/sim/hash.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

/// Writing and reading this much of a file costs about as much as one packet.
constexpr std::size_t letters_per_effort = 8;

/// The reader is the one judge of what is valid, so the passes need not know its rules.
std::optional<Scenario> parsed(const std::string& text) {
    try {
        return parse_scenario(text, "a candidate");
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}  // namespace

Trials::Trials(Scenario scenario, ShrinkOptions options) : options_(std::move(options)) {
    const Outcome outcome = play(scenario);
    if (scenario.expected_violation && !outcome.violated(*scenario.expected_violation)) {
        scenario.expected_violation.reset();
    }
    sim::expect(!outcome.violations.empty(), "a scenario to shrink violates a property");
    symptom_ = outcome.symptom;
    std::optional<Scenario> pruned = without_unused_steps(scenario, outcome);
    if (!pruned) {
        // An `until` or a `settle` that gives up has still let time pass.
        for (const std::size_t index : outcome.unused_steps) {
            scenario.steps[index].is_optional = true;
        }
    }
    keep(parse_scenario(format_scenario(pruned ? *pruned : scenario), "the scenario to shrink"));
}

bool Trials::offer(const Scenario& candidate) {
    if (is_spent()) {
        return false;
    }
    const std::string text = format_scenario(candidate);
    spend(text.size() / letters_per_effort);
    if (size_of(candidate, text) >= size_) {
        return false;
    }
    std::optional<Scenario> failing =
        reproduce(text, demanded_seeds_.empty() ? other_seed_count_ : 0);
    if (!failing) {
        return false;
    }
    if (size_of(*failing, format_scenario(*failing)) >= size_ ||
        !fails_under_demanded_seeds(*failing)) {
        useless_.insert(sim::hash_bytes(text));
        return false;
    }
    keep(std::move(*failing));
    return true;
}

std::optional<Scenario> Trials::reproduce(const Scenario& candidate) {
    const std::string text = format_scenario(candidate);
    spend(text.size() / letters_per_effort);
    return reproduce(text, 0);
}

bool Trials::widen(Scenario candidate, std::uint64_t seed) {
    if (is_spent() || !fails_under(candidate, seed) || !fails_under(candidate, candidate.seed) ||
        !fails_under_demanded_seeds(candidate)) {
        return false;
    }
    std::optional<Scenario> loaded = parsed(format_scenario(candidate));
    if (!loaded) {
        return false;
    }
    keep(std::move(*loaded));
    demand(seed);
    return true;
}

void Trials::demand(std::uint64_t seed) {
    if (!contains(demanded_seeds_, seed)) {
        demanded_seeds_.push_back(seed);
    }
}

void Trials::allow_other_seeds(std::uint64_t count) {
    other_seed_count_ = count;
    useless_.clear();
}

void Trials::reseed(std::uint64_t seed) {
    Scenario scenario = best_;
    scenario.seed = seed;
    keep(std::move(scenario));
}

Outcome Trials::play(const Scenario& scenario) {
    Outcome outcome = run(scenario, {.purpose = Purpose::search});
    ++runs_;
    spend(scenario.steps.size() + outcome.stats.packets + outcome.stats.messages);
    return outcome;
}

bool Trials::is_same_failure(const Outcome& outcome) const {
    return outcome.symptom == symptom_ && !outcome.complaint;
}

bool Trials::fails_under(Scenario& scenario, std::uint64_t seed) {
    const std::uint64_t own_seed = std::exchange(scenario.seed, seed);
    const Outcome outcome = play(scenario);
    scenario.seed = own_seed;
    return is_same_failure(outcome) &&
           std::ranges::all_of(outcome.unused_steps, [&](std::size_t index) {
               return scenario.steps[index].is_optional;
           });
}

bool Trials::fails_under_demanded_seeds(Scenario& scenario) {
    const auto spared = std::ranges::find_if(demanded_seeds_, [&](std::uint64_t seed) {
        return seed != scenario.seed && !fails_under(scenario, seed);
    });
    if (spared == demanded_seeds_.end()) {
        return true;
    }
    // The seed that spared this candidate is the likeliest to spare the next.
    std::rotate(demanded_seeds_.begin(), spared, spared + 1);
    return false;
}

std::optional<Scenario> Trials::reproduce(const std::string& text, std::uint64_t other_seed_count) {
    const std::uint64_t hash = sim::hash_bytes(text);
    if (is_spent() || useless_.contains(hash)) {
        return std::nullopt;
    }
    std::optional<Scenario> scenario = parsed(text);
    for (std::uint64_t tried = 0; scenario && tried <= other_seed_count; ++tried) {
        if (Outcome outcome = play(*scenario); is_same_failure(outcome)) {
            if (auto pruned = without_unused_steps(*scenario, std::move(outcome))) {
                return pruned;
            }
        }
        ++scenario->seed;
    }
    useless_.insert(hash);
    return std::nullopt;
}

std::optional<Scenario> Trials::without_unused_steps(Scenario scenario, Outcome outcome) {
    while (!outcome.unused_steps.empty()) {
        for (const std::size_t index : outcome.unused_steps | std::views::reverse) {
            erase_at(scenario.steps, index);
        }
        // A pattern may have named a method that only an unused step called.
        std::optional<Scenario> loaded = parsed(format_scenario(scenario));
        if (!loaded) {
            return std::nullopt;
        }
        scenario = std::move(*loaded);
        outcome = play(scenario);
        if (!is_same_failure(outcome)) {
            return std::nullopt;
        }
    }
    for (Step& step : scenario.steps) {
        step.is_optional = false;
    }
    return scenario;
}

void Trials::keep(Scenario scenario) {
    best_ = std::move(scenario);
    size_ = size_of(best_, format_scenario(best_));
}

}  // namespace ghostsim::scenarios::shrinking
