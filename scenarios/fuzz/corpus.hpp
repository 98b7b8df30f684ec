#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <ghostsim/scenarios/fuzz/coverage.hpp>
#include <ghostsim/scenarios/fuzz/recipe.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios {

/// For each state that runs have reached, the run that got there in the fewest steps.
class Corpus {
public:
    /// It starts afresh when it has more states than this.
    explicit Corpus(std::size_t capacity = 50'000) : capacity_(capacity) {}

    void learn(const Recipe& recipe, std::span<const Sighting> sightings);

    /// A run that follows a kept one to a state that few have reached, and goes its own way from
    /// there. Nothing while the corpus is empty.
    std::optional<Recipe> mutate(sim::Random& random);

    [[nodiscard]] std::size_t size() const { return places_.size(); }

private:
    struct Entry {
        std::shared_ptr<const Recipe> recipe;
        std::uint32_t step = 0;
        /// The runs that reached the state or were sent to it.
        std::uint64_t visits = 0;
    };

    std::size_t capacity_;
    std::array<std::vector<Entry>, aspect_count> entries_;
    /// Each state's index among the entries of its aspect.
    boost::unordered_flat_map<std::uint64_t, std::size_t> places_;
};

}  // namespace ghostsim::scenarios
