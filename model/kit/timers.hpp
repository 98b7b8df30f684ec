#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <ghostsim/model/ids.hpp>
#include <ghostsim/sim/timers.hpp>

namespace ghostsim::kit {

inline constexpr Duration tick_period = std::chrono::milliseconds(100);

enum class TimerUse : std::uint8_t {
    housekeeping,
    /// The world may rest while it is armed, but an exhaustive search lets it fire.
    timeout,
    /// There is no rest until it has fired, unless a link is held: it may then never stop.
    patience,
    /// There is no rest until it has fired.
    work,
};

struct TimerInfo {
    std::string_view name;
    TimerUse use = TimerUse::housekeeping;
};

/// A protocol's own timers are numbered on from these.
enum class Timer : std::uint8_t { resend, tick, channel_closed, overload, underload };
inline constexpr auto common_timers = std::to_array<TimerInfo>({
    {"resend"},
    {"tick"},
    {"channelClosed", TimerUse::work},
    {"overload"},
    {"underload"},
});

template <class Kind>
constexpr bool is(sim::TimerId timer, Kind kind) {
    return timer.kind == static_cast<std::uint32_t>(kind);
}

template <std::size_t count>
constexpr auto after_common_timers(const std::array<TimerInfo, count>& own) {
    std::array<TimerInfo, common_timers.size() + count> all{};
    std::ranges::copy(own, std::ranges::copy(common_timers, all.begin()).out);
    return all;
}

template <std::size_t count>
constexpr auto names_of(const std::array<TimerInfo, count>& timers) {
    std::array<std::string_view, count> names{};
    std::ranges::transform(timers, names.begin(), &TimerInfo::name);
    return names;
}

}  // namespace ghostsim::kit
