#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/scenarios/campaign/strategy_names.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>

// Tests the tester: turns off one rule at a time, and counts the runs until a property fails.

namespace ghostsim::scenarios {

struct SurveyProgress {
    std::size_t hunts = 0;
    std::size_t hunts_done = 0;
    std::uint64_t runs = 0;
    std::chrono::duration<double> elapsed{};
};

struct SurveyOptions {
    /// The mutants to try, by default all; the first seed; and what every run is to have.
    Overrides overrides;
    std::vector<SearchStrategy> strategies{SearchStrategy::mix};
    std::uint64_t seeds = 5;
    /// The budget of each hunt.
    std::uint64_t runs = 100'000;
    /// Of the first strategy's hunts for each mutant, this many shrink what they find.
    std::uint64_t shrunk_seeds = 1;
    unsigned jobs = 1;
    /// Called on the caller's thread, several times a second. Returning false ends the survey.
    std::function<bool(const SurveyProgress&)> on_progress;
};

/// The search for one mutant by one strategy from one seed.
struct Hunt {
    enum class End : std::uint8_t {
        /// The survey was stopped first.
        unfinished,
        caught,
        out_of_runs,
        /// A run failed that fails without the mutant too, which says nothing about the mutant.
        false_catch,
    };

    std::uint64_t seed = 0;
    End end = End::unfinished;
    /// The failing one included.
    std::uint64_t runs = 0;
    /// The first that failed.
    std::string property;
    std::optional<Scenario> reproducer;
};

struct MutantRecord {
    const SwitchInfo* rule = nullptr;
    /// The most runs that a hunt may take.
    std::uint64_t budget = 0;
    /// By strategy, then by seed.
    std::vector<std::vector<Hunt>> hunts;
};

struct Survey {
    const Protocol* protocol = nullptr;
    std::vector<SearchStrategy> strategies;
    std::uint64_t first_seed = 0;
    std::uint64_t seeds = 0;
    /// In the order of the protocol's switches.
    std::vector<MutantRecord> mutants;
};

/// Unless it is stopped, the result does not depend on `jobs`. Throws InputError.
Survey survey_mutants(const SurveyOptions& options);

}  // namespace ghostsim::scenarios
