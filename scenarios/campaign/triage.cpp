#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/campaign/cause.hpp>
#include <ghostsim/scenarios/campaign/triage.hpp>
#include <ghostsim/scenarios/campaign/workers.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::scenarios {
namespace {

/// Shrinking ends in a local minimum, so a few starts do better than one. They share this many.
constexpr std::size_t shrink_budget = 8;
constexpr std::size_t shrinks_per_group_max = 3;

struct Suspect {
    const Sample* sample = nullptr;
    const std::string* symptom = nullptr;
    std::uint64_t run_count = 0;
    Switches cause;

    [[nodiscard]] std::string_view property() const {
        return std::string_view(*symptom).substr(0, symptom->find('/'));
    }
};

/// The best first.
using Group = std::vector<const Suspect*>;

struct Attempt {
    std::size_t group = 0;
    const Suspect* suspect = nullptr;
    ShrinkResult result;

    [[nodiscard]] auto size() const {
        return std::tuple(result.luck, count_actions(result.scenario),
                          result.scenario.steps.size());
    }
};

std::vector<Suspect> suspects_among(const Samples& samples, bool wants_one) {
    std::vector<Suspect> suspects;
    for (const auto& [symptom, seen] : samples.symptoms()) {
        for (const Sample& sample : seen.samples) {
            suspects.push_back({&sample, &symptom, seen.run_count});
        }
    }
    std::ranges::sort(suspects, {}, [](const Suspect& suspect) { return suspect.sample->rank; });
    if (wants_one && !suspects.empty()) {
        suspects.resize(1);
    }
    return suspects;
}

std::vector<Group> grouped(const std::vector<Suspect>& suspects) {
    std::vector<Group> groups;
    for (const Suspect& suspect : suspects) {
        const auto found = std::ranges::find_if(groups, [&](const Group& group) {
            return group.front()->cause == suspect.cause &&
                   group.front()->property() == suspect.property();
        });
        (found == groups.end() ? groups.emplace_back() : *found).push_back(&suspect);
    }
    return groups;
}

/// Every group's first attempt comes before any second one, in case time runs out.
std::vector<Attempt> planned_attempts(const std::vector<Group>& groups) {
    std::vector<Attempt> attempts;
    for (std::size_t round = 0; round < shrinks_per_group_max; ++round) {
        if (round > 0 && (round + 1) * groups.size() > shrink_budget) {
            break;
        }
        for (std::size_t group = 0; group < groups.size(); ++group) {
            if (round < groups[group].size()) {
                attempts.push_back({group, groups[group][round]});
            }
        }
    }
    return attempts;
}

/// With only its cause off, a failure cannot shrink into a commoner one that looks the same.
ShrinkResult shrink_apart(const Suspect& suspect, const ShrinkOptions& options) {
    const Scenario& original = suspect.sample->scenario;
    ShrinkResult result = shrink(with_rules_off(original, suspect.cause), options);
    result.scenario.profile = original.profile;
    result.scenario.mutants = original.mutants;
    const Outcome outcome = run(result.scenario, {.purpose = Purpose::search});
    const bool fits_original = outcome.symptom == *suspect.symptom &&
                               std::ranges::all_of(outcome.unused_steps, [&](std::size_t step) {
                                   return result.scenario.steps[step].is_optional;
                               });
    return fits_original ? result : shrink(original, options);
}

Failure failure_of(const Group& group, Attempt smallest, std::uint64_t seed) {
    Failure failure{.cause = group.front()->cause,
                    .run = smallest.suspect->sample->run,
                    .scenario = std::move(smallest.result.scenario),
                    .is_fully_shrunk = smallest.result.is_complete};
    for (const Suspect* suspect : group) {
        if (!contains(failure.symptoms, *suspect->symptom)) {
            insert_sorted(failure.symptoms, *suspect->symptom);
            failure.run_count += suspect->run_count;
        }
    }
    const Outcome outcome = run(failure.scenario);
    sim::expect(!outcome.violations.empty() && !outcome.complaint, "a reproducer reproduces");
    failure.violation = outcome.violations.front();
    failure.scenario.name =
        fmt::format("{} fails in run {} of seed {}", failure.violation.property, failure.run, seed);
    failure.scenario.description = with_remark(failure.violation.message, smallest.result.luck);
    return failure;
}

/// Runs out a few seconds after it is first told to.
class Grace {
public:
    void update(bool may_go_on) {
        const auto now = std::chrono::steady_clock::now();
        if (!may_go_on && !end_) {
            end_ = now + std::chrono::seconds(3);
        }
        is_over_ = end_ && now >= *end_;
    }

    [[nodiscard]] bool is_over() const { return is_over_; }

private:
    std::optional<std::chrono::steady_clock::time_point> end_;
    std::atomic<bool> is_over_ = false;
};

}  // namespace

std::vector<Failure> triage(const Samples& samples, const TriageOptions& options) {
    std::vector<Attempt> attempts;
    std::atomic<std::size_t> shrunk = 0;
    Grace grace;
    Workers workers(options.jobs, [&] {
        grace.update(!options.go_on || options.go_on(shrunk, attempts.size()));
        return true;
    });

    std::vector<Suspect> suspects = suspects_among(samples, options.wants_one);
    workers.for_each(suspects.size(), [&](std::uint64_t index) {
        suspects[index].cause = cause_of(suspects[index].sample->scenario);
    });
    const std::vector<Group> groups = grouped(suspects);
    attempts = planned_attempts(groups);
    const ShrinkOptions hurried{.should_stop = [&] { return grace.is_over(); }};
    workers.for_each(attempts.size(), [&](std::uint64_t index) {
        attempts[index].result = shrink_apart(*attempts[index].suspect, hurried);
        ++shrunk;
    });

    std::ranges::stable_sort(attempts, {}, &Attempt::size);
    std::vector<Failure> failures;
    failures.reserve(groups.size());
    for (std::size_t group = 0; group < groups.size(); ++group) {
        failures.push_back(failure_of(
            groups[group], *std::ranges::find(attempts, group, &Attempt::group), options.seed));
    }
    std::ranges::stable_sort(failures, std::greater(), &Failure::run_count);
    return failures;
}

}  // namespace ghostsim::scenarios
