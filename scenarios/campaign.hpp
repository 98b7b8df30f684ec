#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include <ghostsim/model/violation.hpp>
#include <ghostsim/scenarios/campaign/strategy_names.hpp>
#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/scenarios/stats.hpp>

namespace ghostsim::scenarios {

struct CampaignProgress {
    std::uint64_t runs = 0;
    std::uint64_t failed_runs = 0;
    std::uint64_t messages = 0;
    std::chrono::duration<double> elapsed{};
};

struct CampaignOptions {
    /// The campaign's seed, and what every generated run is to have.
    Overrides overrides;
    /// Its config and geometry are kept, and the rest varies. Loaded with `overrides`.
    std::optional<Scenario> model;
    SearchStrategy strategy = SearchStrategy::mix;
    /// At least one limit must be set. The campaign ends at the first that it meets.
    std::optional<std::uint64_t> runs;
    std::optional<std::chrono::duration<double>> time;
    unsigned jobs = 1;
    /// Called on the caller's thread, several times a second. Returning false ends the campaign
    /// early, with what it has found.
    std::function<bool(const CampaignProgress&)> on_progress;
};

/// The runs that failed in one way, and the first of them made small.
struct Failure {
    std::uint64_t first_run = 0;
    std::uint64_t run_count = 0;
    /// Replaying it reports `violation`.
    Scenario scenario;
    Violation violation;
};

struct CampaignResult {
    const Protocol* protocol = nullptr;
    std::uint64_t seed = 0;
    SearchStrategy strategy = SearchStrategy::mix;
    std::uint64_t runs = 0;
    std::uint64_t failed_runs = 0;
    /// Of all the runs' digests.
    std::uint64_t digest = 0;
    Stats stats;
    /// The most frequent first; rarer ones beyond twenty are only counted.
    std::vector<Failure> failures;
    /// Spent on the runs, without the shrinking that follows.
    std::chrono::duration<double> elapsed{};
};

/// With `runs` as its only limit, the result (but for `elapsed`) does not depend on `jobs`.
/// Throws InputError if the overrides are bad.
CampaignResult run_campaign(const CampaignOptions& options);

}  // namespace ghostsim::scenarios
