#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <ghostsim/traces/page/steps.hpp>
#include <ghostsim/traces/page/table.hpp>

// How things stand is handed to the script as spans: what holds, from which step until which. So
// the script replays nothing, and knows no rule of the protocol.

namespace ghostsim::traces::page {

/// In the order in which the inspector lists them.
// clang-format off
enum class SpanKind : std::uint8_t {
    process, cell, real, ghost, version, missing, destroyed, haunt, stored, base, route, seat, view,
    cut, flight,
};
inline constexpr auto span_kind_names = std::to_array<std::string_view>({
    "process", "cell", "real", "ghost", "version", "missing", "destroyed", "haunt", "stored",
    "base", "route", "seat", "view", "cut", "flight",
});
// clang-format on

/// Copies, buffers, messages in flight, and the states of processes, cells and links.
Table spans_of(const Steps& steps, const Names& names, Texts& texts);

}  // namespace ghostsim::traces::page
