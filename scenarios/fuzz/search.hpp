#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <ghostsim/scenarios/fuzz/generator.hpp>

namespace ghostsim::scenarios {

/// In the order of `strategy_names`.
enum class SearchStrategy : std::uint8_t { mix, random, swarm, pct, guided };
inline constexpr auto strategy_names =
    std::to_array<std::string_view>({"mix", "random", "swarm", "pct", "guided"});

/// Decides what each run of a campaign does.
class Search {
public:
    /// The generator must outlive the search.
    Search(const Generator& generator, SearchStrategy /*strategy*/, std::uint64_t seed)
        : generator_(&generator), seed_(seed) {}

    /// Threads may share a search, if they claim the numbers from 0 up and take each that they
    /// claim. A run depends only on the seed and its number, not on the threads.
    Generator::Run take(std::uint64_t number) {
        return generator_->generate(sim::Random(seed_, number).next());
    }

private:
    const Generator* generator_;
    std::uint64_t seed_;
};

}  // namespace ghostsim::scenarios
