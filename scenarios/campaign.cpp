#include <algorithm>
#include <mutex>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/campaign.hpp>
#include <ghostsim/scenarios/campaign/walked_states.hpp>
#include <ghostsim/scenarios/campaign/workers.hpp>
#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/sim/expect.hpp>
#include <ghostsim/sim/hash.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios {
namespace {

/// A run that still fails with the known causes mended becomes that run, which shows what is new.
bool is_known(Generator::Run& failed, const KnownFindings& known) {
    if (!known.symptoms.contains(failed.outcome.symptom) &&
        (switched_off_in(failed.scenario) & known.causes).any()) {
        failed.scenario = with_rules_on(std::move(failed.scenario), known.causes);
        failed.outcome = run(failed.scenario, {.purpose = Purpose::search});
    }
    return failed.outcome.passed || known.symptoms.contains(failed.outcome.symptom);
}

/// The digest of one run stands for the model and the generator of this build.
std::uint64_t fingerprint_of(const CampaignOptions& options, const Generator& generator,
                             const KnownFindings& known) {
    const Overrides& overrides = options.overrides;
    const Scenario given = options.model ? *options.model : parse_scenario("{}", "", overrides);
    return sim::hash_bytes(fmt::format(
        "{} {} {} {} {} {} {} {} {} {}", overrides.seed.value_or(0), options.runs.value_or(0),
        index_of(options.strategy), options.stops_at_first, options.model.has_value(),
        overrides.settings, overrides.faults, format_scenario(given),
        format_known(known, generator.protocol()), generator.generate(0).outcome.digest));
}

class Campaign {
public:
    explicit Campaign(const CampaignOptions& options)
        : options_(&options),
          generator_(options.overrides, options.model),
          result_{&generator_.protocol(), options.overrides.seed.value_or(0), options.strategy},
          search_(generator_, options.strategy, result_.seed,
                  options.shard ? options.shard->block_runs : UINT64_MAX),
          workers_(options.jobs, [this] { return go_on(); }) {
        for (const std::filesystem::path& file : options.known_files) {
            load_known(file, generator_.protocol(), result_.known);
        }
    }

    CampaignResult result() && {
        take_runs(options_->shard.value_or(Shard()));
        result_.elapsed = elapsed();
        result_.failures = triage(
            samples_, {result_.seed, options_->jobs, options_->stops_at_first,
                       [this](std::size_t done, std::size_t total) { return go_on(done, total); }});
        if (options_->shard) {
            result_.shard = {*options_->shard, fingerprint_of(*options_, generator_, result_.known),
                             options_->stops_at_first, std::move(samples_)};
        }
        return std::move(result_);
    }

private:
    [[nodiscard]] std::chrono::duration<double> elapsed() const {
        return std::chrono::steady_clock::now() - start_;
    }

    void take_runs(const Shard& shard) {
        const std::optional<std::uint64_t>& runs = options_->runs;
        if (!runs) {
            workers_.for_each(UINT64_MAX,
                              [&](std::uint64_t turn) { take_run(shard.endless_run(turn), true); });
            return;
        }
        // A shard that begins within a block learns what the runs before it teach by taking them.
        const std::uint64_t begin = shard.begin_among(*runs);
        const std::uint64_t first = search_.first_needed_for(begin);
        workers_.for_each(shard.end_among(*runs) - first, [&](std::uint64_t turn) {
            take_run(first + turn, first + turn >= begin);
        });
    }

    void take_run(std::uint64_t number, bool is_counted) try {
        Generator::Run made = search_.take(number);
        if (options_->time && elapsed() >= *options_->time) {
            workers_.stop();
        }
        if (!is_counted) {
            return;
        }
        const std::uint64_t digest = made.outcome.digest;
        const Stats stats = made.outcome.stats;
        const traces::states::Tally states =
            options_->counts_states ? states_walked_by(made.scenario) : traces::states::Tally{};
        const bool has_failed = !made.outcome.passed;
        const bool is_new = has_failed && !is_known(made, result_.known);
        if (is_new && options_->stops_at_first) {
            workers_.stop();
        }

        const std::scoped_lock lock(result_mutex_);
        ++result_.runs;
        result_.digest += sim::scramble(digest + number);
        result_.stats.add(stats);
        result_.states.add(states);
        if (is_new) {
            ++result_.failed_runs;
            // A short run shrinks sooner, and further.
            const std::size_t length = options_->stops_at_first ? 0 : made.scenario.steps.size();
            samples_.add(made.outcome.symptom,
                         {{length, number}, number, std::move(made.scenario)});
        } else if (has_failed) {
            ++result_.known_runs;
        }
    } catch (const std::logic_error& error) {
        throw std::logic_error(
            fmt::format("in run {} of seed {}: {}", number, result_.seed, error.what()));
    }

    bool go_on(std::size_t shrunk = 0, std::size_t to_shrink = 0) {
        std::unique_lock lock(result_mutex_);
        const CampaignProgress progress{
            result_.runs, result_.failed_runs, result_.stats.messages, elapsed(), shrunk,
            to_shrink};
        lock.unlock();
        return !options_->on_progress || options_->on_progress(progress);
    }

    const CampaignOptions* options_;
    Generator generator_;
    CampaignResult result_;
    Search search_;
    Workers workers_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    std::mutex result_mutex_;
    Samples samples_;
};

}  // namespace

CampaignResult run_campaign(const CampaignOptions& options) {
    sim::expect(options.runs || options.time, "a campaign has a limit");
    return Campaign(options).result();
}

KnownFindings known_after(const CampaignResult& result) {
    KnownFindings known = result.known;
    std::vector<const Failure*> failures;
    for (const Failure& failure : result.failures) {
        if (failure.cause) {
            failures.push_back(&failure);
        }
    }
    // Any one rule of a cause prevents the failure. Listing more would hide what only they cause.
    std::ranges::stable_sort(failures, {},
                             [](const Failure* failure) { return failure->cause->count(); });
    for (const Failure* failure : failures) {
        if (failure->cause->none()) {
            known.symptoms.insert(failure->symptoms.begin(), failure->symptoms.end());
        }
        for (std::size_t rule = 0; rule < known.causes.size(); ++rule) {
            if (failure->cause->test(rule) && (known.causes & *failure->cause).none()) {
                known.causes.set(rule);
            }
        }
    }
    return known;
}

}  // namespace ghostsim::scenarios
