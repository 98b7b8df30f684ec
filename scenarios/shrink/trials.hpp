#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>

namespace ghostsim::scenarios::shrinking {

/// Holds the smallest scenario so far, runs candidates against it, and counts the effort.
class Trials {
public:
    /// The scenario must violate a property.
    Trials(Scenario scenario, ShrinkOptions options);

    /// As its file would load, and every step of it applies. References into it last until the next
    /// candidate is kept.
    [[nodiscard]] const Scenario& best() const { return best_; }
    [[nodiscard]] const std::vector<Step>& steps() const { return best_.steps; }
    [[nodiscard]] const WorldSpec& world() const { return best_.world; }
    [[nodiscard]] const Size& size() const { return size_; }

    /// Keeps the candidate if it is smaller and fails in the same way.
    bool offer(const Scenario& candidate);

    /// Offers a copy of the best scenario, after `change(copy)`.
    template <class Change>
    bool attempt(const Change& change) {
        if (is_spent()) {
            return false;
        }
        Scenario candidate = best_;
        change(candidate);
        return offer(candidate);
    }

    /// Tries `remove(copy, first, length)` on ever shorter stretches of a list of `count()` items.
    template <class Count, class Remove>
    void remove_stretches(const Count& count, const Remove& remove) {
        for (std::size_t length = std::bit_ceil(count()); length > 0; length /= 2) {
            // From the end, since what comes late is needed by least.
            for (std::size_t end = count(); end > 0 && !is_spent();) {
                const std::size_t first = end - std::min(end, length);
                attempt([&](Scenario& scenario) { remove(scenario, first, end - first); });
                end = std::min(first, count());
            }
        }
    }

    /// The candidate without its unused steps, if it fails in the same way under its own seed.
    /// Nothing if it is no valid scenario, or is known to be of no use.
    std::optional<Scenario> reproduce(const Scenario& candidate);

    /// Keeps a candidate of any size, if it fails under the demanded seeds and under this one,
    /// which is demanded from then on.
    bool widen(Scenario candidate, std::uint64_t seed);

    /// Whether the best scenario fails in the same way under this seed.
    bool fails_under(std::uint64_t seed) { return fails_under(best_, seed); }
    /// The same for another scenario, all of whose steps must apply.
    bool fails_under(Scenario& scenario, std::uint64_t seed);

    /// From now on a candidate must fail under this seed too, as the best scenario does.
    void demand(std::uint64_t seed);

    /// Until a seed is demanded, a candidate that passes is tried under this many others.
    void allow_other_seeds(std::uint64_t count);

    /// Changes the seed to one under which the best scenario is known to fail.
    void reseed(std::uint64_t seed);

    void spend(std::uint64_t effort) { effort_ += effort; }
    [[nodiscard]] std::uint64_t effort() const { return effort_; }
    [[nodiscard]] bool is_stopped() const { return options_.should_stop && options_.should_stop(); }
    [[nodiscard]] bool is_spent() const { return effort_ >= options_.effort_max || is_stopped(); }
    [[nodiscard]] std::uint64_t runs() const { return runs_; }

private:
    Outcome play(const Scenario& scenario);
    [[nodiscard]] bool is_same_failure(const Outcome& outcome) const;
    bool fails_under_demanded_seeds(Scenario& scenario);
    std::optional<Scenario> reproduce(const std::string& text, std::uint64_t other_seed_count);
    std::optional<Scenario> without_unused_steps(Scenario scenario, Outcome outcome);
    void keep(Scenario scenario);

    Scenario best_;
    Size size_;
    std::string symptom_;
    std::vector<std::uint64_t> demanded_seeds_;
    std::uint64_t other_seed_count_ = 0;
    /// Hashes of the texts of candidates that came to nothing. Passes often propose one again.
    boost::unordered_flat_set<std::uint64_t> useless_;
    ShrinkOptions options_;
    std::uint64_t effort_ = 0;
    std::uint64_t runs_ = 0;
};

}  // namespace ghostsim::scenarios::shrinking
