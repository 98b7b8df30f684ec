#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>

#include <fmt/core.h>

#include <ghostsim/scenarios/campaign.hpp>
#include <ghostsim/scenarios/fuzz/generator.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::scenarios {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds progress_period{200};

/// Shrinking takes a moment each, and nobody reads more.
constexpr std::size_t failures_max = 20;

/// What a set of runs adds up to, whichever way they were shared out.
struct Totals {
    struct Symptom {
        std::uint64_t first_run = UINT64_MAX;
        std::uint64_t run_count = 0;
        Scenario scenario;
    };

    void add(const Totals& other) {
        runs += other.runs;
        failed_runs += other.failed_runs;
        digest += other.digest;
        stats.add(other.stats);
        for (const auto& [name, theirs] : other.symptoms) {
            Symptom& ours = symptoms[name];
            ours.run_count += theirs.run_count;
            if (theirs.first_run < ours.first_run) {
                ours = {theirs.first_run, ours.run_count, theirs.scenario};
            }
        }
    }

    std::uint64_t runs = 0;
    std::uint64_t failed_runs = 0;
    std::uint64_t digest = 0;
    Stats stats;
    std::map<std::string, Symptom> symptoms;
};

/// Calls `work` on each of `jobs` threads, and `wait` on this one until they are done.
template <class Work, class Wait>
void in_parallel(unsigned jobs, const Work& work, const Wait& wait) {
    std::vector<std::future<void>> workers;
    workers.reserve(jobs);
    for (unsigned job = 0; job < jobs; ++job) {
        workers.push_back(std::async(std::launch::async, work));
    }
    for (std::future<void>& worker : workers) {
        while (worker.wait_for(progress_period) != std::future_status::ready) {
            wait();
        }
        worker.get();
    }
}

class Campaign {
public:
    explicit Campaign(const CampaignOptions& options)
        : options_(&options),
          generator_(options.overrides, options.model),
          seed_(options.overrides.seed.value_or(0)),
          search_(generator_, options.strategy, seed_) {}

    CampaignResult result() && {
        in_parallel(options_->jobs, [this] { take_runs(); }, [this] { report_progress(); });
        const auto elapsed = Clock::now() - start_;
        return {&generator_.protocol(),
                seed_,
                options_->strategy,
                totals_.runs,
                totals_.failed_runs,
                totals_.digest,
                totals_.stats,
                shrunk_failures(),
                elapsed};
    }

private:
    void take_runs() {
        while (!is_stopped_ && (!options_->time || Clock::now() - start_ < *options_->time)) {
            const std::uint64_t number = next_run_++;
            if (number >= options_->runs.value_or(UINT64_MAX)) {
                return;
            }
            const Totals one = take_run(number);
            const std::scoped_lock lock(totals_mutex_);
            totals_.add(one);
        }
    }

    Totals take_run(std::uint64_t number) try {
        auto [scenario, outcome] = search_.take(number);
        Totals one{1, outcome.passed ? 0U : 1U, sim::scramble(outcome.digest + number),
                   std::move(outcome.stats)};
        if (!outcome.passed) {
            one.symptoms[outcome.symptom] = {number, 1, std::move(scenario)};
        }
        return one;
    } catch (const std::exception& error) {
        is_stopped_ = true;
        throw std::logic_error(
            fmt::format("in run {} of seed {}: {}", number, seed_, error.what()));
    }

    void report_progress() {
        std::unique_lock lock(totals_mutex_);
        const CampaignProgress progress{totals_.runs, totals_.failed_runs, totals_.stats.messages,
                                        Clock::now() - start_};
        lock.unlock();
        if (options_->on_progress && !options_->on_progress(progress)) {
            is_stopped_ = true;
        }
    }

    [[nodiscard]] std::vector<Failure> shrunk_failures() const {
        std::vector<Failure> failures;
        failures.reserve(totals_.symptoms.size());
        for (const auto& [name, symptom] : totals_.symptoms) {
            failures.push_back({symptom.first_run, symptom.run_count, symptom.scenario});
        }
        std::ranges::sort(failures, [](const Failure& left, const Failure& right) {
            return std::pair(right.run_count, left.first_run) <
                   std::pair(left.run_count, right.first_run);
        });
        failures.resize(std::min(failures.size(), failures_max));

        std::atomic<std::size_t> next = 0;
        const auto shrink_some = [&] {
            for (std::size_t index = next++; index < failures.size(); index = next++) {
                describe(failures[index]);
            }
        };
        in_parallel(options_->jobs, shrink_some, [] {});
        return failures;
    }

    void describe(Failure& failure) const {
        failure.scenario = shrink(failure.scenario);
        const Outcome outcome = run(failure.scenario);
        sim::expect(!outcome.violations.empty() && !outcome.complaint, "a reproducer reproduces");
        failure.violation = outcome.violations.front();
        failure.scenario.name = fmt::format("{} fails in run {} of seed {}",
                                            failure.violation.property, failure.first_run, seed_);
        failure.scenario.description = failure.violation.message;
    }

    const CampaignOptions* options_;
    Generator generator_;
    std::uint64_t seed_;
    Search search_;
    Clock::time_point start_ = Clock::now();
    std::atomic<std::uint64_t> next_run_ = 0;
    std::atomic<bool> is_stopped_ = false;
    std::mutex totals_mutex_;
    Totals totals_;
};

}  // namespace

CampaignResult run_campaign(const CampaignOptions& options) {
    sim::expect(options.runs || options.time, "a campaign has a limit");
    return Campaign(options).result();
}

}  // namespace ghostsim::scenarios
