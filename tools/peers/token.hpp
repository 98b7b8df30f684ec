#pragma once

#include <cstdint>

namespace ghostsim::peers {

inline constexpr int tokens_per_node = 4;

struct Token {
    std::uint64_t id = 0;
    std::uint64_t hops = 0;
    std::uint64_t last_holder = 0;
};

}  // namespace ghostsim::peers
