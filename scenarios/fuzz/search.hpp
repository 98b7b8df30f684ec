#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include <ghostsim/scenarios/fuzz/generator.hpp>

namespace ghostsim::scenarios {

/// In the order of `strategy_names`.
enum class SearchStrategy : std::uint8_t { mix, random, swarm, pct, guided };
inline constexpr auto strategy_names =
    std::to_array<std::string_view>({"mix", "random", "swarm", "pct", "guided"});

class Guide;

/// Decides what each run of a campaign does.
class Search {
public:
    /// The generator must outlive the search.
    Search(const Generator& generator, SearchStrategy strategy, std::uint64_t seed);
    Search(Search&&) noexcept;
    Search& operator=(Search&&) noexcept;
    ~Search();

    /// Threads may share a search, if they claim the numbers from 0 up and take each that they
    /// claim, once. A run depends only on the seed and its number, not on the threads. So a call
    /// may wait for runs with much lower numbers to end.
    Generator::Run take(std::uint64_t number);

private:
    [[nodiscard]] Recipe fresh_recipe(std::uint64_t number) const;

    const Generator* generator_;
    SearchStrategy strategy_;
    std::uint64_t seed_;
    /// Null if no run learns from another.
    std::unique_ptr<Guide> guide_;
};

}  // namespace ghostsim::scenarios
