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

/// Decides what each run of a campaign does.
class Search {
public:
    /// The generator must outlive the search. A run learns only from others of its block, which is
    /// so many runs in a row.
    Search(const Generator& generator, SearchStrategy strategy, std::uint64_t seed,
           std::uint64_t block_runs = UINT64_MAX);
    Search(Search&&) noexcept;
    Search& operator=(Search&&) noexcept;
    ~Search();

    /// The lowest number that must be taken for this one to be.
    [[nodiscard]] std::uint64_t first_needed_for(std::uint64_t number) const;

    /// Threads may share a search, if they claim the numbers from the first needed up, and take
    /// each that they claim, once. A run depends only on the seed and its number, not on the
    /// threads. So a call may wait for runs with much lower numbers to end.
    Generator::Run take(std::uint64_t number);

private:
    class Guides;

    [[nodiscard]] Recipe fresh_recipe(std::uint64_t number) const;

    const Generator* generator_;
    SearchStrategy strategy_;
    std::uint64_t seed_;
    std::uint64_t block_runs_;
    /// Null if no run learns from another.
    std::unique_ptr<Guides> guides_;
};

}  // namespace ghostsim::scenarios
