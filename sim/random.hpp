#pragma once

#include <cstdint>
#include <iterator>

#include <ghostsim/sim/hash.hpp>
#include <ghostsim/sim/time.hpp>

namespace ghostsim::sim {

/// A probability, kept as an integer so that it compares the same everywhere.
struct Chance {
    static constexpr std::uint32_t certain = 1'000'000;
    std::uint32_t per_million = 0;

    friend bool operator==(const Chance&, const Chance&) = default;
};

constexpr Chance percent(std::uint32_t amount) {
    return {amount * (Chance::certain / 100)};
}

/// A SplitMix64 stream with our own distributions: the standard ones differ between libraries.
class Random {
public:
    constexpr explicit Random(std::uint64_t seed) : state_(scramble(seed)) {}

    /// One of many independent streams under one seed.
    constexpr Random(std::uint64_t seed, std::uint64_t key) : Random(scramble(seed + step) ^ key) {}

    constexpr std::uint64_t next() { return scramble(state_ += step); }

    /// From 0 up to, not including, `bound`.
    constexpr std::uint64_t below(std::uint64_t bound) {
        return static_cast<std::uint64_t>((static_cast<__uint128_t>(next()) * bound) >> 64U);
    }

    /// Both ends included.
    constexpr std::int64_t between(std::int64_t least, std::int64_t most) {
        return least + static_cast<std::int64_t>(below(most - least + 1));
    }
    constexpr Duration between(Duration least, Duration most) {
        return Duration{between(least.count(), most.count())};
    }

    constexpr bool happens(Chance chance) { return below(Chance::certain) < chance.per_million; }

    template <class Range>
    constexpr auto pick(const Range& options) {
        return *std::next(std::begin(options),
                          static_cast<std::ptrdiff_t>(below(std::size(options))));
    }

private:
    static constexpr std::uint64_t step = 0x9e3779b97f4a7c15U;
    std::uint64_t state_;
};

}  // namespace ghostsim::sim
