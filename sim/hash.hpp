#pragma once

#include <cstdint>
#include <string_view>

namespace ghostsim::sim {

/// The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit.
constexpr std::uint64_t scramble(std::uint64_t value) {
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31U);
}

std::uint64_t hash_bytes(std::string_view bytes);

/// A running hash of a sequence, the same under every compiler.
class Digest {
public:
    constexpr void add(std::uint64_t value) {
        state_ = (state_ ^ value) * 0x9e3779b97f4a7c15U;
        state_ ^= state_ >> 29U;
    }
    void add(std::string_view text) { add(hash_bytes(text)); }
    [[nodiscard]] constexpr std::uint64_t value() const { return scramble(state_); }

private:
    std::uint64_t state_ = 0x243f6a8885a308d3U;
};

}  // namespace ghostsim::sim
