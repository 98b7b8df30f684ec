#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace ghostsim::sim {

using Duration = std::chrono::duration<std::int64_t, std::micro>;

/// A moment, counted from the start of the run.
using Time = Duration;

/// The first multiple of `period` after `now`.
constexpr Time next_multiple(Time now, Duration period) {
    return (now / period + 1) * period;
}

/// A moment as people read it in a log: "1.204 s".
std::string format_time(Time time);

}  // namespace ghostsim::sim
