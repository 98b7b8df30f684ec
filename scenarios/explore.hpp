#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>

#include <ghostsim/model/violation.hpp>
#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/sim/explore.hpp>

namespace ghostsim::scenarios {

struct ExploreOptions {
    /// After the scenario's own steps.
    std::uint32_t actions = 3;
    /// Ticks, rounds of the manager and resends, on any one path.
    std::uint32_t timeouts = 12;
    bool uses_symmetry = true;
    bool uses_partial_order = true;
    sim::ExploreLimits limits;
    /// Sees each quiet state that passed, on the thread that found it.
    std::function<void(const Cluster&)> on_rest;
};

struct Counterexample {
    /// Replaying it reports `violation`.
    Scenario scenario;
    Violation violation;
    /// No violation within the bounds takes fewer further actions.
    std::uint32_t actions = 0;
};

struct ExploreResult {
    sim::Exploration::End end{};
    sim::ExploreCounts counts;
    /// The most further actions with which every interleaving was tried and passed.
    std::optional<std::uint32_t> actions_exhausted;
    std::optional<Counterexample> counterexample;

    // What was searched.
    /// Those that the protocol promises.
    std::size_t property_count = 0;
    std::vector<std::string_view> kinds;
    std::vector<std::string> entities;
    std::size_t app_count = 0;
    /// Of the scenario's steps: those that ran once with the clock, and those that were
    /// interleaved.
    std::size_t timed_steps = 0;
    std::size_t interleaved_steps = 0;
    /// Those that could apply on no path, and are not in a `try`. Only a whole search can tell.
    std::vector<std::string> untaken_steps;
    bool used_symmetry = false;
    /// On some path, the timeouts beyond the bound ran with the clock, in one order.
    bool has_met_timeout_bound = false;

    std::chrono::duration<double> elapsed{};
};

/// Tries every order of deliveries and timeouts at link level, through the scenario's steps and
/// further actions. Throws InputError for a world that cannot be explored.
ExploreResult explore(const Scenario& scenario, const ExploreOptions& options);

}  // namespace ghostsim::scenarios
