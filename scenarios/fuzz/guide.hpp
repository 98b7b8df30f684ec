#pragma once

#include <condition_variable>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include <ghostsim/scenarios/fuzz/corpus.hpp>

namespace ghostsim::scenarios {

/// Lets runs learn from earlier ones, whichever threads take them. Reports enter the corpus in the
/// order of their numbers, and each run is planned when exactly the reports before its horizon
/// have.
class Guide {
public:
    /// `share` of the runs are forks.
    Guide(std::uint64_t seed, sim::Chance share);

    /// A run learns only from those with numbers below this. The gap keeps threads busy.
    static std::uint64_t horizon_of(std::uint64_t number);

    /// The fork to run, or nothing for a fresh run. Waits for the reports before the horizon.
    std::optional<Recipe> advise(std::uint64_t number);

    /// Must follow each `advise`.
    void report(std::uint64_t number, Recipe recipe, std::vector<Sighting> sightings);

private:
    struct Report {
        Recipe recipe;
        std::vector<Sighting> sightings;
    };

    void plan_ahead();

    sim::Random random_;
    sim::Chance share_;
    std::mutex mutex_;
    std::condition_variable planned_;
    Corpus corpus_;
    std::uint64_t learned_count_ = 0;
    std::uint64_t planned_count_ = 0;
    /// Those that came out of turn.
    std::map<std::uint64_t, Report> reports_;
    /// For the runs that are planned and not yet taken.
    std::map<std::uint64_t, std::optional<Recipe>> plans_;
};

}  // namespace ghostsim::scenarios
