#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/traces/page/steps.hpp>

namespace ghostsim::traces::page {

/// How a step is drawn. A minor one is in the list of facts, but has no row in the diagram.
// clang-format off
enum class Mark : std::uint8_t {
    minor, send, receive, drop, resend, real, ghost, buffer, fault, plain, crash, cut, violation,
};
inline constexpr auto mark_names = std::to_array<std::string_view>({
    "minor", "send", "receive", "drop", "resend", "real", "ghost", "buffer", "fault", "plain",
    "crash", "cut", "violation",
});
// clang-format on

struct Marking {
    Mark mark = Mark::minor;
    /// What to write beside the lifeline.
    std::string label;
};

/// One for each listed step.
std::vector<Marking> markings_of(const Steps& steps, const Names& names);

}  // namespace ghostsim::traces::page
