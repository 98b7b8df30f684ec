#include <algorithm>
#include <initializer_list>
#include <utility>

#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::scenarios {
namespace shrinking {
namespace {

using Pass = void (*)(Trials&);

/// Each candidate that is kept runs under this many seeds, which keeps most ties from creeping in.
constexpr std::uint64_t guarding_seed_count = 4;

/// Removing a step renumbers the packets after it, so a candidate on a random network has lost its
/// luck. It gets this many more seeds to find it again.
constexpr std::uint64_t second_chance_count = 3;

/// Passes that propose a candidate for each pair of steps wait until there are no more than this.
constexpr std::size_t few_steps = 40;

/// Returns whether the scenario became smaller.
bool apply(Trials& trials, std::initializer_list<Pass> passes) {
    const Size before = trials.size();
    for (const Pass pass : passes) {
        pass(trials);
    }
    return trials.size() < before;
}

/// The dearer passes run only when the cheaper ones have nothing left to do.
void reduce(Trials& trials) {
    const auto is_short = [&] { return trials.steps().size() <= few_steps; };
    while (apply(trials, {remove_world_parts, remove_steps, direct_wanderers}) ||
           apply(trials, {shrink_scripts, unforce, skip_hops, skip_opening, merge_world_parts,
                          steady_timing, simplify_entities}) ||
           apply(trials, {simplify_steps}) ||
           (is_short() && (apply(trials, {remove_step_pairs}) || apply(trials, {rearrange})))) {
    }
}

/// Stops as soon as the network is fixed, since shrinking goes better from there.
void fix_network(Trials& trials) {
    const auto is_fixed_after = [&](std::initializer_list<Pass> passes) {
        if (!has_fixed_network(trials.best())) {
            apply(trials, passes);
        }
        return has_fixed_network(trials.best());
    };
    if (is_fixed_after({calm_network}) ||
        is_fixed_after({remove_world_parts, remove_steps, calm_network, spell_out_network})) {
        return;
    }
    trials.allow_other_seeds(second_chance_count);
    for (Size before; before != trials.size() && !has_fixed_network(trials.best());) {
        before = trials.size();
        is_fixed_after(
            {remove_world_parts, remove_steps, shrink_scripts, calm_network, spell_out_network});
        is_fixed_after({merge_world_parts, skip_hops, skip_opening, guess_faults});
    }
    trials.allow_other_seeds(0);
}

/// The seeds below `count` under which the scenario does not fail, up to a few.
std::vector<std::uint64_t> sparing_seeds(Trials& trials, std::uint64_t count) {
    constexpr std::size_t enough = 3;
    std::vector<std::uint64_t> seeds;
    for (std::uint64_t seed = 0; seed < count && seeds.size() < enough; ++seed) {
        if (!trials.fails_under(seed)) {
            seeds.push_back(seed);
        }
    }
    return seeds;
}

void guard_against_ties(Trials& trials) {
    trials.demand(trials.best().seed);
    for (std::uint64_t seed = 0; seed < guarding_seed_count && !trials.is_stopped(); ++seed) {
        if (trials.fails_under(seed)) {
            trials.demand(seed);
        }
    }
}

Luck shrink_and_judge(Trials& trials) {
    fix_network(trials);
    if (!has_fixed_network(trials.best())) {
        reduce(trials);
        fix_network(trials);
    }
    if (!has_fixed_network(trials.best())) {
        return Luck::network;
    }
    guard_against_ties(trials);
    // Each round demands one more seed, so shrinking cannot undo the repair.
    while (true) {
        reduce(trials);
        if (trials.is_stopped()) {
            return Luck::untested;
        }
        const std::vector<std::uint64_t> seeds = sparing_seeds(trials, shrink_seed_count);
        if (seeds.empty()) {
            trials.reseed(0);
            return Luck::none;
        }
        if (std::ranges::none_of(seeds,
                                 [&](std::uint64_t seed) { return settle_tie(trials, seed); })) {
            return Luck::seed;
        }
        guard_against_ties(trials);
    }
}

ShrinkResult shrink_as_it_is(Scenario scenario, const ShrinkOptions& options) {
    Trials trials(std::move(scenario), options);
    const Luck luck = shrink_and_judge(trials);
    return {trials.best(), luck, trials.runs(), !trials.is_spent()};
}

/// With only its cause off, a failure cannot shrink into a commoner one that looks the same.
/// Nothing if the other rules that were off change the result.
std::optional<ShrinkResult> shrink_apart(const Scenario& original, const ShrinkOptions& options) {
    // A long run may need a rule to be off only because its later steps were aimed at what
    // followed.
    ShrinkResult result{original};
    const auto smaller_cause = [&] {
        const std::optional<Switches> cause = cause_of(result.scenario, options.should_stop);
        return cause == switched_off_in(result.scenario) ? std::nullopt : cause;
    };
    while (const std::optional<Switches> cause = smaller_cause()) {
        const std::uint64_t runs = result.runs;
        result = shrink_as_it_is(with_rules_off(std::move(result.scenario), *cause), options);
        result.runs += runs;
    }
    if (result.runs == 0) {
        return std::nullopt;
    }
    Trials trials(result.scenario, options);
    result.scenario.profile = original.profile;
    result.scenario.mutants = original.mutants;
    const std::uint64_t own_seed = result.scenario.seed;
    for (std::uint64_t tried = 0; tried < (result.luck == Luck::none ? shrink_seed_count : 1);
         ++tried) {
        if (!trials.fails_under(result.scenario, own_seed + tried)) {
            return std::nullopt;
        }
    }
    return result;
}

}  // namespace
}  // namespace shrinking

ShrinkResult shrink(Scenario scenario, const ShrinkOptions& options) {
    // An assert changes nothing, and speaks of a story that is about to be cut.
    std::erase_if(scenario.steps, shrinking::is<step::Assert>);
    std::string name = std::exchange(scenario.name, {});
    std::string description = std::exchange(scenario.description, {});

    std::optional<ShrinkResult> apart = shrinking::shrink_apart(scenario, options);
    ShrinkResult result =
        apart ? std::move(*apart) : shrinking::shrink_as_it_is(std::move(scenario), options);
    result.scenario.name = std::move(name);
    result.scenario.description = std::move(description);
    return result;
}

Scenario shrink(Scenario scenario) {
    ShrinkResult result = shrink(std::move(scenario), {});
    result.scenario.description = with_remark(result.scenario.description, result.luck);
    return std::move(result.scenario);
}

Violation violation_in(const Scenario& reproducer) {
    const Outcome outcome = run(reproducer);
    sim::expect(!outcome.violations.empty() && !outcome.complaint, "a reproducer reproduces");
    const std::string property =
        reproducer.expected_violation.value_or(outcome.violations.front().property);
    return *std::ranges::find(outcome.violations, property, &Violation::property);
}

std::string with_remark(std::string description, Luck luck) {
    if (luck == Luck::none) {
        return description;
    }
    if (!description.empty()) {
        description += description.ends_with('.') ? " " : ". ";
    }
    if (luck == Luck::untested) {
        return description + "It may need its seed: shrinking was stopped before it could tell.";
    }
    return description +
           (luck == Luck::seed
                ? "It needs its seed, which breaks ties, orders a cell's reals and steers "
                  "wanderers."
                : "It needs its seed: no steps were found that do what the random network does.");
}

}  // namespace ghostsim::scenarios
