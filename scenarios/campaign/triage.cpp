#include <algorithm>
#include <atomic>
#include <chrono>
#include <optional>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/campaign/triage.hpp>
#include <ghostsim/scenarios/campaign/workers.hpp>
#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>

namespace ghostsim::scenarios {
namespace {

/// Shrinking ends in a local minimum, so a few starts do better than one. They share this many.
constexpr std::size_t shrink_budget = 8;
constexpr std::size_t shrinks_per_group_max = 3;

struct Suspect {
    const Sample* sample = nullptr;
    const std::string* symptom = nullptr;
    std::uint64_t run_count = 0;
    /// Of the shrunk scenario, once there is one.
    std::optional<Switches> cause;
    std::optional<ShrinkResult> shrunk;

    /// The property, and the drop: one repair may stand for several rules that drop messages.
    [[nodiscard]] std::string kind() const {
        return symptom->substr(0, symptom->find('/')) +
               symptom->substr(std::min(symptom->find(", with a drop"), symptom->size()));
    }

    /// Those that were not shrunk come last.
    [[nodiscard]] std::tuple<bool, Luck, std::size_t, std::size_t> size() const {
        if (!shrunk) {
            return {true, {}, 0, 0};
        }
        return {false, shrunk->luck, count_actions(shrunk->scenario),
                shrunk->scenario.steps.size()};
    }
};

/// The best first.
using Group = std::vector<Suspect*>;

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

std::vector<Group> grouped(std::vector<Suspect>& suspects) {
    std::vector<Group> groups;
    for (Suspect& suspect : suspects) {
        const auto found = std::ranges::find_if(groups, [&](const Group& group) {
            return group.front()->cause == suspect.cause && group.front()->kind() == suspect.kind();
        });
        (found == groups.end() ? groups.emplace_back() : *found).push_back(&suspect);
    }
    return groups;
}

/// Every group's first comes before any second, in case time runs out.
std::vector<Suspect*> worth_shrinking(const std::vector<Group>& groups) {
    std::vector<Suspect*> chosen;
    for (std::size_t round = 0; round < shrinks_per_group_max; ++round) {
        for (const Group& group : groups) {
            if (round < group.size() && (round == 0 || chosen.size() < shrink_budget)) {
                chosen.push_back(group[round]);
            }
        }
    }
    return chosen;
}

Failure failure_of(const Group& group, const Suspect& smallest, std::uint64_t seed) {
    Failure failure{.cause = smallest.cause,
                    .run = smallest.sample->run,
                    .scenario = smallest.shrunk->scenario,
                    .is_fully_shrunk = smallest.shrunk->is_complete};
    for (const Suspect* suspect : group) {
        if (!contains(failure.symptoms, *suspect->symptom)) {
            insert_sorted(failure.symptoms, *suspect->symptom);
            failure.run_count += suspect->run_count;
        }
    }
    failure.violation = violation_in(failure.scenario);
    failure.scenario.name =
        fmt::format("{} fails in run {} of seed {}", failure.violation.property, failure.run, seed);
    failure.scenario.description = with_remark(failure.violation.message, smallest.shrunk->luck);
    return failure;
}

/// A failure that needs all the rules of another's cause to be off, and more, goes away with it.
void remove_compounds(std::vector<Failure>& failures) {
    std::vector<std::optional<Switches>> causes(failures.size());
    std::ranges::transform(failures, causes.begin(), &Failure::cause);
    std::erase_if(failures, [&](const Failure& failure) {
        return failure.cause &&
               std::ranges::any_of(causes, [&](const std::optional<Switches>& cause) {
                   return cause && cause->any() && cause != failure.cause &&
                          (*cause & ~*failure.cause).none();
               });
    });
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
    std::vector<Suspect*> chosen;
    std::atomic<std::size_t> shrunk = 0;
    Grace grace;
    Workers workers(options.jobs, [&] {
        grace.update(!options.go_on || options.go_on(shrunk, chosen.size()));
        return true;
    });

    const ShrinkOptions hurried{.should_stop = [&] { return grace.is_over(); }};
    std::vector<Suspect> suspects = suspects_among(samples, options.wants_one);
    workers.for_each(suspects.size(), [&](std::uint64_t index) {
        suspects[index].cause = cause_of(suspects[index].sample->scenario, hurried.should_stop);
    });
    chosen = worth_shrinking(grouped(suspects));
    workers.for_each(chosen.size(), [&](std::uint64_t index) {
        Suspect& suspect = *chosen[index];
        suspect.shrunk = shrink(suspect.sample->scenario, hurried);
        if (const auto cause = cause_of(suspect.shrunk->scenario, hurried.should_stop)) {
            suspect.cause = cause;
        }
        ++shrunk;
    });

    // A small scenario may need fewer rules off than its run did, and so join another group.
    std::vector<Failure> failures;
    for (const Group& group : grouped(suspects)) {
        if (const Suspect* smallest = std::ranges::min(group, {}, &Suspect::size);
            smallest->shrunk) {
            failures.push_back(failure_of(group, *smallest, options.seed));
        }
    }
    remove_compounds(failures);
    std::ranges::stable_sort(failures, std::greater(), &Failure::run_count);
    return failures;
}

}  // namespace ghostsim::scenarios
