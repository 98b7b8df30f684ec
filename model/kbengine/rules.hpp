#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <ghostsim/model/kit/timers.hpp>
#include <ghostsim/model/protocol.hpp>

// Each enum is in the order of the table after it. docs/protocol/kbengine.md has the rules.

namespace ghostsim::kbengine {

enum class Switch : std::uint8_t {
    ghost_forwards,
    route_outlives_ghost,
    pair_start_and_end,
    refuse_in_transit,
    end_after_refusal,
    ok_before_scripts,
    forward_every_class,
    hold_until_answer,
    number_attempts,
    ghost_outlives_space,
    arrival_clears_route,
};
// clang-format off
inline constexpr auto switch_infos = std::to_array<SwitchInfo>({
    {"RW-G1", "ghost-drops-calls", SwitchKind::guard, "A ghost passes on what comes for its entity"},
    {"RW-G2", "no-route-after-ghost", SwitchKind::guard, "A route outlives the ghost"},
    {"RW-G7", "finish-on-any-end", SwitchKind::guard, "A Base that gets End first waits for its Start", "One move at a time (RW-21a) keeps the Ends in order, so a spare Start has nothing to spoil"},
    {"RW-21a", "teleport-in-transit", SwitchKind::repair, "An entity that is in transit cannot teleport"},
    {"RW-21b", "no-end-after-refusal", SwitchKind::repair, "A refusal leads to End, and the entity stays in transit until Over", "A spare Start only lets the Base rebind before the next one comes"},
    {"RW-21c", "ok-after-scripts", SwitchKind::repair, "The target sends Ok before it runs scripts", "With numbered attempts (RW-23) a request may pass the Ok"},
    {"RW-21d", "forward-by-class", SwitchKind::repair, "Every message but movement follows ghost and route"},
    {"RW-22", "forward-before-answer", SwitchKind::repair, "A ghost holds messages until Ok or No"},
    {"RW-23", "unnumbered-attempts", SwitchKind::repair, "A request that meets the entity's old ghost replaces it, and a late Ok deletes no later copy"},
    {"RW-24", "ghost-dies-with-space", SwitchKind::repair, "A ghost outlives its space until it has its answer"},
    {"RW-25", "route-survives-return", SwitchKind::repair, "An entity's arrival or return clears that CellApp's route for it"},
});

enum class Option : std::uint8_t { route_lifetime, ghost_update_hertz, backup_period, channel_timeout, buffer_timeout };
inline constexpr std::int64_t second = 1'000'000;
inline constexpr std::int64_t day = 86'400 * second;
inline constexpr auto option_infos = std::to_array<OptionInfo>({
    {"cellapp/routeLifetime", OptionKind::duration, 5 * second, 1000, day, "How long a route lasts; fixed in the engine"},
    {"cellapp/ghostUpdateHertz", OptionKind::count, 30, 1, 1000, "How often forwarded messages are flushed"},
    {"baseapp/backupPeriod", OptionKind::duration, 300 * second, 0, day, "Time between a Base's requests for a backup, and at least a tick; 0s is never"},
    {"channelTimeout", OptionKind::duration, 60 * second, 1000, 100 * second, "Silence after which a crashed CellApp is noticed"},
    {"baseapp/bufferTimeout", OptionKind::duration, 300 * second, 1000, day, "How long a Base waits for Start before it drains; fixed in the engine"},
});
// clang-format on

enum class Timer : std::uint8_t {
    route = kit::common_timers.size(),
    ghost_flush,
    backup,
    buffer,
};
inline constexpr auto timer_infos = kit::after_common_timers(std::to_array<kit::TimerInfo>({
    {"routeExpiry", kit::TimerUse::timeout},
    {"ghostFlush", kit::TimerUse::work},
    {"backup"},
    {"bufferTimeout"},
}));

enum class Probe : std::uint8_t {
    refused,
    end_before_start,
    output_buffered,
    held_for_answer,
    followed_route,
    route_refreshed,
    met_no_route,
    request_met_ghost,
    space_gone_under_ghost,
};
inline constexpr auto probe_names = std::to_array<std::string_view>(
    {"refused", "end-before-start", "output-buffered", "held-for-answer", "followed-route",
     "route-refreshed", "met-no-route", "request-met-ghost", "space-gone-under-ghost"});

}  // namespace ghostsim::kbengine
