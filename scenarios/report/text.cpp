#include <algorithm>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/metrics.hpp>
#include <ghostsim/scenarios/promises.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::report {
namespace {

constexpr std::size_t entities_shown_max = 8;
constexpr std::size_t violations_shown_max = 10;

std::string heading(const Replay& replay) {
    const scenarios::Scenario& scenario = replay.scenario();
    std::vector<std::string> parts{
        std::string(scenario.protocol->name),
        scenario.profile == scenarios::Profile::stock ? "stock profile" : "repaired profile"};
    for (const SwitchInfo* rule : scenarios::rules_in(scenario.mutants, *scenario.protocol)) {
        parts.push_back(fmt::format("mutant {}", rule->mutant));
    }
    parts.push_back(fmt::format("seed {}", scenario.seed));
    return line("{} ({})", replay.trace().title, fmt::join(parts, ", "));
}

std::string milestones_text(const Replay& replay) {
    const Milestones& milestones = replay.milestones();
    if (milestones.facts.empty()) {
        return {};
    }
    std::string text = milestones.omits_earlier
                           ? "\nWhat happened last (--trace keeps everything):\n"
                           : "\nWhat happened:\n";
    for (const Fact& fact : milestones.facts) {
        text += line("  {:>9}  {}", sim::format_time(fact.t),
                     traces::sentence(fact, replay.world().names));
    }
    return text;
}

std::string whereabouts(const EntityView& entity, const Names& names) {
    std::string text = "has no real";
    if (entity.real != no_node) {
        text = fmt::format("is real on {}", names.of(entity.real));
    }
    if (entity.at && entity.space != no_space) {
        text += fmt::format(" at {} in {}", format_point(*entity.at), names.of(entity.space));
    }
    std::vector<std::string_view> hosts(entity.ghosts.size());
    std::ranges::transform(entity.ghosts, hosts.begin(),
                           [&](NodeId node) { return std::string_view(names.of(node)); });
    text += hosts.empty() ? "; no ghosts"
                          : fmt::format("; {} on {}", hosts.size() == 1 ? "a ghost" : "ghosts",
                                        fmt::join(hosts, ", "));
    if (entity.base_route != no_node) {
        text += fmt::format("; its Base routes to {}", names.of(entity.base_route));
    }
    return text;
}

std::string ending_text(const Replay& replay) {
    const Names& names = replay.world().names;
    const std::vector<EntityView>& entities = replay.outcome().entities;
    const std::size_t shown =
        std::min({entities.size(), replay.scenario().world.entities.size(), entities_shown_max});
    const Time end{replay.outcome().stats.simulated_us};
    std::string text = '\n' + line("At the end, {}:", sim::format_time(end));
    for (std::size_t index = 0; index < shown; ++index) {
        text += line("  {} {}", names.entities[index], whereabouts(entities[index], names));
    }
    if (shown < entities.size()) {
        text += line("  {} of the {} entities {} not shown; --json has them all",
                     entities.size() - shown, entities.size(),
                     entities.size() - shown == 1 ? "is" : "are");
    }
    return text;
}

std::string deaths_text(const scenarios::Stats& stats) {
    if (stats.deaths + stats.ended_down == 0) {
        return {};
    }
    return line("Deaths:   {} declared, {}{}", fmt::group_digits(stats.deaths),
                counted(stats.restores, "restore"),
                stats.ended_down == 0
                    ? ""
                    : "; the server ends down in " + counted(stats.ended_down, "run"));
}

/// Nothing if there was no attempt and no alert.
std::string migrations_text(const scenarios::Migrations& moves) {
    std::string text;
    if (moves.attempts > 0) {
        text = line("Attempts: {}; {} failed", fmt::group_digits(moves.attempts),
                    fmt::group_digits(moves.failures));
    }
    if (moves.freeze_ms.count() > 0) {
        text.pop_back();
        text += line("; frozen for a median of {} ms, at most {}",
                     fmt::group_digits(moves.freeze_ms.percentile(50)),
                     fmt::group_digits(moves.freeze_ms.percentile(100)));
    }
    for (const scenarios::Metric& alert : alerts_of(moves)) {
        if (alert.value > 0) {
            text += line("Alert:    {} is {}. {}", alert.name, alert.value, alert.summary);
        }
    }
    return text;
}

/// The first of each property.
std::string lapses_text(const Replay& replay) {
    const scenarios::Scenario& scenario = replay.scenario();
    const std::vector<Violation>& lapses = replay.outcome().lapses;
    std::set<std::string_view> shown;
    std::string text;
    for (const Violation& lapse : lapses) {
        if (!shown.insert(lapse.property).second) {
            continue;
        }
        const bool is_expected = lapse.property == scenario.expected_violation;
        text += line("{} of {}: {}", is_expected ? "Expected lapse" : "Lapse", lapse.property,
                     lapse.message) +
                line("  Not promised by {}: {}", scenario.protocol->name,
                     scenarios::excuse_for(lapse, *scenario.protocol));
        for (std::size_t index = 0; is_expected && index < lapse.recent_facts.size(); ++index) {
            text += line("    {}", lapse.recent_facts[index]);
        }
    }
    if (shown.size() < lapses.size()) {
        text += line("... and {}; --json has them all",
                     counted(lapses.size() - shown.size(), "more lapse"));
    }
    return text;
}

/// Nothing in a world without clients.
std::string felt_text(const scenarios::Felt& felt) {
    if (felt.client_bytes.count() == 0) {
        return {};
    }
    std::string text =
        line("Players:  {}; {}, {}, {} never seen in range",
             counted(felt.client_bytes.count(), "client"), counted(felt.view_flickers, "flicker"),
             counted(felt.repeated_events, "repeated event"), fmt::group_digits(felt.aoi_missed));
    const auto add = [&](std::string_view what, const scenarios::Distribution& values,
                         std::string_view unit) {
        if (values.count() > 0) {
            text += line("  {:<26} median {} {}, at most {}", what,
                         fmt::group_digits(values.percentile(50)), unit,
                         fmt::group_digits(values.percentile(100)));
        }
    };
    add("input delay", felt.input_delay_ms, "ms");
    add("input delay across a move", felt.move_input_delay_ms, "ms");
    add("without an owner", felt.ownerless_ms, "ms");
    add("in range before it appears", felt.aoi_late_ms, "ms");
    add("received by a client", felt.client_bytes_per_s, "bytes/s");
    return text;
}

std::string verdict_text(const Replay& replay) {
    const auto& expected = replay.scenario().expected_violation;
    if (!replay.outcome().passed) {
        return line("FAIL: {}", replay.file());
    }
    const Protocol& protocol = *replay.scenario().protocol;
    if (expected && replay.outcome().only_lapsed(*expected)) {
        return line("PASS: {} lapses, as the scenario expects; {} does not promise it", *expected,
                    protocol.name);
    }
    if (expected) {
        return line("PASS: {} is violated, as the scenario expects", *expected);
    }
    if (replay.outcome().stats.ended_down > 0) {
        return line(
            "PASS: no property is violated, but the server is down, so nothing was checked at "
            "rest");
    }
    const std::vector<std::string_view> names = scenarios::promised_properties(protocol);
    return line("PASS: all {} properties hold{}", names.size(),
                replay.outcome().lapses.empty() ? "" : ", as far as they are promised") +
           wrapped_list(names);
}

}  // namespace

std::string traffic_text(const scenarios::Stats& stats) {
    return line("Moves:    {}, {}, {}", counted(stats.offloads, "offload"),
                counted(stats.teleports, "teleport"), counted(stats.bounces, "bounce")) +
           line("Messages: {} work, {} housekeeping; {} resent, {} buffered, {} forwarded",
                fmt::group_digits(stats.messages), fmt::group_digits(stats.housekeeping),
                fmt::group_digits(stats.resends), fmt::group_digits(stats.messages_stored),
                fmt::group_digits(stats.messages_forwarded)) +
           line("Network:  {}; {} lost, {} duplicated, {} reordered",
                counted(stats.packets, "packet"), fmt::group_digits(stats.packets_dropped),
                fmt::group_digits(stats.packets_duplicated),
                fmt::group_digits(stats.packets_reordered)) +
           deaths_text(stats);
}

std::string violation_text(const Violation& violation, bool is_expected) {
    std::string text = line("{} {}: {}", is_expected ? "Expected violation of" : "Violation of",
                            violation.property, violation.message);
    for (const std::string& fact : violation.recent_facts) {
        text += line("    {}", fact);
    }
    return text;
}

std::string findings_text(const Replay& replay) {
    const scenarios::Outcome& outcome = replay.outcome();
    const std::size_t shown = std::min(outcome.violations.size(), violations_shown_max);
    std::string text;
    for (std::size_t index = 0; index < shown; ++index) {
        Violation violation = outcome.violations[index];
        if (index > 0 && !violation.recent_facts.empty() &&
            violation.recent_facts == outcome.violations[index - 1].recent_facts) {
            violation.recent_facts = {"(after the same facts)"};
        }
        text +=
            violation_text(violation, violation.property == replay.scenario().expected_violation);
    }
    if (shown < outcome.violations.size()) {
        text += line("... and {}; --json has them all",
                     counted(outcome.violations.size() - shown, "more violation"));
    }
    if (outcome.complaint) {
        text += printable(*outcome.complaint, "\n") + '\n';
    }
    return text;
}

std::string account_text(const Replay& replay) {
    const std::string findings = lapses_text(replay) + findings_text(replay);
    return heading(replay) + milestones_text(replay) + ending_text(replay) + '\n' +
           traffic_text(replay.outcome().stats) + migrations_text(replay.outcome().migrations) +
           felt_text(replay.outcome().felt) +
           line("Digest:   {}", format_digest(replay.outcome().digest)) + '\n' +
           (findings.empty() ? "" : findings + '\n') + verdict_text(replay);
}

std::string brief_text(const Replay& replay) {
    const auto& expected = replay.scenario().expected_violation;
    if (!replay.outcome().passed) {
        return line("FAIL  {}", replay.file()) + findings_text(replay);
    }
    if (expected && replay.outcome().only_lapsed(*expected)) {
        return line("pass  {} ({} lapses, as expected)", replay.file(), *expected);
    }
    return expected ? line("pass  {} (violates {}, as expected)", replay.file(), *expected)
                    : line("pass  {}", replay.file());
}

}  // namespace ghostsim::report
