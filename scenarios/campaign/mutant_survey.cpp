#include <algorithm>
#include <atomic>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/campaign/mutant_survey.hpp>
#include <ghostsim/scenarios/campaign/workers.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::scenarios {
namespace {

using Clock = std::chrono::steady_clock;

/// A harmless mutant uses up its budget every time. It is hunted only to test that claim.
constexpr std::uint64_t harmless_runs_max = 1'000;

bool fails_without_mutants(Scenario scenario) {
    scenario.mutants.reset();
    return !run(scenario, {.purpose = Purpose::search}).violations.empty();
}

/// With every hunt yet to be made.
Survey planned_survey(const SurveyOptions& options) {
    const Scenario given = parse_scenario("{}", "the generated scenarios", options.overrides);
    if (given.profile != Profile::repaired) {
        throw InputError("mutants are tried one at a time, so the profile must be repaired");
    }
    if (given.protocol->switches.empty()) {
        throw InputError(std::string(given.protocol->name) +
                         " declares no guard or repair, so it has no mutants");
    }
    Survey survey{given.protocol, options.strategies, options.overrides.seed.value_or(1),
                  options.seeds};
    std::vector<Hunt> hunts(options.seeds);
    for (std::size_t index = 0; index < hunts.size(); ++index) {
        hunts[index].seed = survey.first_seed + index;
    }
    for (std::size_t index = 0; index < given.protocol->switches.size(); ++index) {
        const SwitchInfo& rule = given.protocol->switches[index];
        if (given.mutants.none() || given.mutants.test(index)) {
            survey.mutants.push_back({&rule,
                                      rule.harmless_because.empty()
                                          ? options.runs
                                          : std::min(options.runs, harmless_runs_max),
                                      std::vector(options.strategies.size(), hunts)});
        }
    }
    return survey;
}

class Surveyor {
public:
    explicit Surveyor(const SurveyOptions& options)
        : options_(&options),
          survey_(planned_survey(options)),
          workers_(options.jobs, [this] { return go_on(); }) {}

    Survey result() && {
        // Seed by seed, so that a survey that is stopped has something to say about most mutants.
        workers_.for_each(hunt_count(), [this](std::uint64_t number) {
            const std::size_t mutant = number % survey_.mutants.size();
            const std::size_t round = number / survey_.mutants.size();
            hunt(survey_.mutants[mutant], round % survey_.strategies.size(),
                 round / survey_.strategies.size());
        });
        return std::move(survey_);
    }

private:
    [[nodiscard]] std::size_t hunt_count() const {
        return survey_.mutants.size() * survey_.strategies.size() * survey_.seeds;
    }

    [[nodiscard]] bool go_on() const {
        return !options_->on_progress ||
               options_->on_progress({hunt_count(), hunts_done_, runs_, Clock::now() - start_});
    }

    void hunt(MutantRecord& mutant, std::size_t strategy, std::size_t seed) {
        Hunt& hunt = mutant.hunts[strategy][seed];
        Overrides overrides = options_->overrides;
        overrides.mutants = {std::string(mutant.rule->id)};
        std::erase_if(overrides.settings,
                      [](const std::string& setting) { return setting.starts_with("mutants"); });
        const Generator generator(overrides, std::nullopt);
        Search search(generator, survey_.strategies[strategy], hunt.seed);
        while (hunt.end == Hunt::End::unfinished && !workers_.is_stopping()) {
            Generator::Run made = search.take(hunt.runs++);
            ++runs_;
            if (!made.outcome.violations.empty()) {
                hunt.property = made.outcome.violations.front().property;
                hunt.end = fails_without_mutants(made.scenario) ? Hunt::End::false_catch
                                                                : Hunt::End::caught;
                if (hunt.end == Hunt::End::caught && strategy == 0 &&
                    seed < options_->shrunk_seeds) {
                    hunt.reproducer = shrink(std::move(made.scenario));
                    hunt.reproducer->name =
                        fmt::format("{} fails under {}", hunt.property, mutant.rule->id);
                }
            } else if (hunt.runs == mutant.budget) {
                hunt.end = Hunt::End::out_of_runs;
            }
        }
        ++hunts_done_;
    }

    const SurveyOptions* options_;
    Survey survey_;
    Workers workers_;
    Clock::time_point start_ = Clock::now();
    std::atomic<std::size_t> hunts_done_ = 0;
    std::atomic<std::uint64_t> runs_ = 0;
};

}  // namespace

Survey survey_mutants(const SurveyOptions& options) {
    sim::expect(!options.strategies.empty() && options.seeds > 0 && options.runs > 0,
                "a survey has something to try");
    return Surveyor(options).result();
}

}  // namespace ghostsim::scenarios
