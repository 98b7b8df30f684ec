#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <vector>

#include <ghostsim/scenarios/campaign/shard.hpp>
#include <ghostsim/scenarios/campaign/triage.hpp>
#include <ghostsim/scenarios/fuzz/search.hpp>
#include <ghostsim/scenarios/known_file.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/scenarios/stats.hpp>
#include <ghostsim/traces/states/tally.hpp>

namespace ghostsim::scenarios {

struct CampaignProgress {
    std::uint64_t runs = 0;
    std::uint64_t failed_runs = 0;
    std::uint64_t messages = 0;
    std::chrono::duration<double> elapsed{};
    /// Both are 0 until the runs are over.
    std::size_t shrunk = 0;
    std::size_t to_shrink = 0;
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
    /// Only that part of the campaign.
    std::optional<Shard> shard;
    /// Ends it at the first failure that is not known, and reports only that.
    bool stops_at_first = false;
    std::vector<std::filesystem::path> known_files;
    unsigned jobs = 1;
    /// Takes each run a second time, to fill the result's `states`.
    bool counts_states = false;
    /// Called on the caller's thread, several times a second. Returning false ends the campaign
    /// early, with what it has found.
    std::function<bool(const CampaignProgress&)> on_progress;
};

struct CampaignResult {
    const Protocol* protocol = nullptr;
    std::uint64_t seed = 0;
    SearchStrategy strategy = SearchStrategy::mix;
    KnownFindings known;
    std::uint64_t runs = 0;
    /// Without the known ones.
    std::uint64_t failed_runs = 0;
    std::uint64_t known_runs = 0;
    /// Of all the runs' digests.
    std::uint64_t digest = 0;
    Stats stats;
    traces::states::Tally states;
    std::vector<Failure> failures;
    std::optional<ShardRecord> shard;
    /// Spent on the runs, without the shrinking that follows.
    std::chrono::duration<double> elapsed{};
};

/// With `runs` as its only limit, the result (but for `elapsed`) does not depend on `jobs`.
/// Throws InputError if the overrides or the known files are bad.
CampaignResult run_campaign(const CampaignOptions& options);

/// What was known before, and what the campaign found.
KnownFindings known_after(const CampaignResult& result);

}  // namespace ghostsim::scenarios
