#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <ghostsim/model/kit/timers.hpp>
#include <ghostsim/model/protocol.hpp>

// Each enum is in the order of the table after it. docs/protocol/epoch.md has the rules.

namespace ghostsim::epoch {

enum class Switch : std::uint8_t {
    route_outlives_copy,
    snapshot_first,
    epoch_on_callbacks,
    never_resume_on_timeout,
    hold_until_answer,
    attempt_outlives_route,
    entity_outranks_route,
    epoch_on_rebind,
    bounce_late_messages,
    number_calls,
};
// clang-format off
inline constexpr auto switch_infos = std::to_array<SwitchInfo>({
    {"RW-G2", "no-route-after-cleanup", SwitchKind::guard, "A route outlives the old copy", "A message that finds no route is bounced (RW-44b)"},
    {"RW-G18", "forwards-before-snapshot", SwitchKind::guard, "The snapshot leaves ahead of whatever is forwarded", "Nothing is forwarded before the answer (RW-42)"},
    {"RW-G19", "keep-late-callbacks", SwitchKind::guard, "A reply from an earlier epoch is discarded"},
    {"RW-46", "resume-on-timeout", SwitchKind::guard, "A source never resumes for want of an answer"},
    {"RW-42", "forward-before-answer", SwitchKind::repair, "The source holds messages until Commit or Refuse", "A target that refused bounces what was forwarded (RW-44b)"},
    {"RW-43a", "attempt-expires-with-route", SwitchKind::repair, "An attempt does not expire, and a later Transfer counts as its Commit"},
    {"RW-43b", "route-outranks-entity", SwitchKind::repair, "A real outranks a route", "A call circles only until a route expires, and numbered calls (RW-45) keep their order"},
    {"RW-44a", "any-rebind-counts", SwitchKind::repair, "A holder accepts Rebind only with a higher epoch"},
    {"RW-44b", "drop-late-messages", SwitchKind::repair, "A route's time starts at Commit, and a later message is bounced and sent again through the Base"},
    {"RW-45", "unnumbered-calls", SwitchKind::repair, "Each sender numbers its calls, and the entity runs them in that order"},
});

enum class Option : std::uint8_t { route_lifetime, route_cleared_on_commit, hysteresis, should_balance, capacity, load_window };
inline constexpr std::int64_t second = 1'000'000;
inline constexpr std::int64_t day = 86'400 * second;
inline constexpr auto option_infos = std::to_array<OptionInfo>({
    {"routeLifetime", OptionKind::duration, 10 * second, 1000, day, "How long the source forwards"},
    {"routeClearedOnCommit", OptionKind::flag, 0, 0, 1, "Cleanup ends the route at once, as RW-34 can be read"},
    {"borderHysteresis", OptionKind::distance, 10 * metre, 0, 10'000 * metre, "How far beyond its cell an entity must be to migrate"},
    {"shouldLoadBalance", OptionKind::flag, 0, 0, 1, "An overloaded cell is split onto a spare CellApp, and merged again"},
    {"capacity", OptionKind::count, 300, 1, 1'000'000, "The reals that are a full load"},
    {"loadWindow", OptionKind::duration, 600 * second, 1000, day, "How long a load must last to raise the alert, or to split or merge"},
});
// clang-format on

enum class Timer : std::uint8_t { route = kit::common_timers.size(), reply, retry, transfer };
inline constexpr auto timer_infos = kit::after_common_timers(std::to_array<kit::TimerInfo>({
    {"routeExpiry", kit::TimerUse::timeout},
    {"reply", kit::TimerUse::work},
    {"retry", kit::TimerUse::patience},
    {"transfer", kit::TimerUse::work},
}));

enum class Probe : std::uint8_t {
    refused,
    held_for_answer,
    followed_route,
    bounced,
    parked_at_base,
    call_came_early,
    stale_rebind,
    transfer_met_copy,
    late_reply,
};
inline constexpr auto probe_names = std::to_array<std::string_view>(
    {"refused", "held-for-answer", "followed-route", "bounced", "parked-at-base", "call-came-early",
     "stale-rebind", "transfer-met-copy", "late-reply"});

inline constexpr std::string_view on_reply = "onReply";
inline constexpr std::string_view manager_name = "cellappmgr";

/// RW-30 to RW-34, as `migration.phase` names them.
namespace step {
inline constexpr std::string_view prepare = "PREPARE";
inline constexpr std::string_view serialize = "SERIALIZE";
inline constexpr std::string_view restore = "RESTORE";
inline constexpr std::string_view route_update = "ROUTE_UPDATE";
inline constexpr std::string_view cleanup = "CLEANUP";
}  // namespace step

}  // namespace ghostsim::epoch
