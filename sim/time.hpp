#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace ghostsim::sim {

using Duration = std::chrono::duration<std::int64_t, std::micro>;

/// A moment, counted from the start of the run.
using Time = Duration;

/// `span / period`. Times fit 32 bits for the first hour, and many processors divide those three
/// times as fast.
constexpr std::int64_t periods_in(Duration span, Duration period) {
    if (static_cast<std::uint64_t>(span.count() | period.count()) <= UINT32_MAX) {
        return static_cast<std::uint32_t>(span.count()) /
               static_cast<std::uint32_t>(period.count());
    }
    return span / period;
}

/// The first multiple of `period` after `now`.
constexpr Time next_multiple(Time now, Duration period) {
    return (periods_in(now, period) + 1) * period;
}

/// A moment as people read it in a log: "1.204 s".
std::string format_time(Time time);

}  // namespace ghostsim::sim
