#pragma once

#include <cstdint>
#include <initializer_list>

#include <ghostsim/scenarios/fuzz/recipe.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios {

/// A generated run's random stream. `includes`, `weight` and `trait` give the run a character of
/// its own, and give every uniform run the same one.
class Dice : public sim::Random {
public:
    Dice(std::uint64_t seed, Manner manner) : Random(seed), manner_(manner) {}

    [[nodiscard]] Manner manner() const { return manner_; }

    bool chance(std::uint32_t percent) { return happens(sim::percent(percent)); }

    /// Whether the run has a feature that this share of swarm runs has.
    bool includes(std::uint32_t percent) {
        return manner_ == Manner::uniform ? percent > 0 : chance(percent);
    }

    /// Now and then several times the usual, so that some runs do little else.
    std::uint32_t weight(std::uint32_t usual) {
        return manner_ == Manner::uniform ? 1 : usual * trait({1U, 1U, 2U, 2U, 4U, 8U});
    }

    /// A uniform run takes the first.
    template <class Option>
    Option trait(std::initializer_list<Option> options) {
        return manner_ == Manner::uniform ? *options.begin() : pick(options);
    }

private:
    Manner manner_;
};

}  // namespace ghostsim::scenarios
