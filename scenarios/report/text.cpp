#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/campaign/strategy_names.hpp>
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
    for (std::size_t index = 0; index < scenario.protocol->switches.size(); ++index) {
        if (scenario.mutants.test(index)) {
            parts.push_back(fmt::format("mutant {}", scenario.protocol->switches[index].mutant));
        }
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

std::string per_second(std::uint64_t count, std::chrono::duration<double> elapsed) {
    const double rate = elapsed.count() > 0 ? static_cast<double>(count) / elapsed.count() : 0;
    return fmt::format("{}", fmt::group_digits(static_cast<std::uint64_t>(std::llround(rate))));
}

std::string cause_text(const scenarios::Failure& failure) {
    if (!failure.cause) {
        return line("  Cause:  not worked out, since the campaign was stopped");
    }
    std::string text;
    for (const SwitchInfo* rule : scenarios::rules_in(*failure.cause, *failure.scenario.protocol)) {
        text +=
            line("  {:<7} {} is off: {}", text.empty() ? "Cause:" : "and", rule->id, rule->summary);
    }
    return text.empty() ? line("  Cause:  unknown; it fails with every guard and repair on") : text;
}

std::string origin_text(const scenarios::Failure& failure) {
    return cause_text(failure) +
           line("  Seen:   in {}, as {}", counted(failure.run_count, "run"),
                fmt::join(failure.symptoms, "; ")) +
           line("  Shrunk: from run {} to {}{}", failure.run,
                counted(failure.scenario.steps.size(), "step"),
                failure.is_fully_shrunk ? "" : "; cut short, so `shrink` may gain more");
}

std::string probes_text(const CampaignReport& report) {
    const std::size_t total = report.result.protocol->probes.size();
    const std::vector<std::string_view> unreached = report.unreached_probes();
    if (unreached.empty()) {
        return line("Probes:   all {} reached", total);
    }
    return line("Probes:   {} of {} reached; never reached:", total - unreached.size(), total) +
           wrapped_list(unreached);
}

std::string shards_text(const CampaignReport& report) {
    if (const auto& record = report.result.shard) {
        return line("Shard:    {} of {}", record->shard.index, record->shard.count);
    }
    return report.missing_shards.empty()
               ? ""
               : line("Shards:   without {}", fmt::join(report.missing_shards, ", "));
}

std::string figures_text(const CampaignReport& report) {
    const scenarios::CampaignResult& result = report.result;
    return line("Campaign: {} of {} from seed {} by the strategy {}, with {}",
                counted(result.runs, "run"), result.protocol->name, result.seed,
                name_of(result.strategy), counted(report.migrations(), "migration")) +
           shards_text(report) + traffic_text(result.stats) +
           (result.elapsed.count() > 0 ? speed_text(result) : "") +
           line("Digest:   {}", format_digest(result.digest)) + probes_text(report);
}

std::string verdict_text(const CampaignReport& report) {
    const scenarios::CampaignResult& result = report.result;
    const std::string runs = counted(result.runs, "run");
    const std::string known =
        result.known_runs == 0
            ? ""
            : fmt::format("; {} failed in known ways", fmt::group_digits(result.known_runs));
    if (result.failed_runs > 0) {
        return line("FAIL: {} of {} failed{}; {} saved", fmt::group_digits(result.failed_runs),
                    runs, known.empty() ? "" : " in new ways" + known,
                    counted(result.failures.size(), "reproducer"));
    }
    if (report.verdict() == Verdict::fail) {
        return line("FAIL: {} never reached in {}{}",
                    counted(report.unreached_probes().size(), "probe"), runs, known);
    }
    if (report.verdict() == Verdict::inconclusive) {
        const std::size_t missing = report.missing_shards.size();
        return line("INCONCLUSIVE: {} after {}, with no {}violation so far{}",
                    missing == 0 ? "stopped" : counted(missing, "shard") + " missing", runs,
                    known.empty() ? "" : "new ", known);
    }
    return known.empty() ? line("PASS: all {} properties hold in {}",
                                scenarios::promised_properties(*result.protocol).size(), runs)
                         : line("PASS: nothing new in {}{}", runs, known);
}

}  // namespace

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
        const Violation& violation = outcome.violations[index];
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

std::string progress_text(const scenarios::CampaignProgress& progress) {
    if (progress.to_shrink > 0) {
        return fmt::format("{:.0f} s: shrinking, {} of {} done", progress.elapsed.count(),
                           progress.shrunk, progress.to_shrink);
    }
    return fmt::format("{:.0f} s: {}, {} failed, {} work messages/s", progress.elapsed.count(),
                       counted(progress.runs, "run"), fmt::group_digits(progress.failed_runs),
                       per_second(progress.messages, progress.elapsed));
}

std::string speed_text(const scenarios::CampaignResult& result) {
    return line("Speed:    {} runs/s, {} work messages/s, {} housekeeping messages/s over {:.1f} s",
                per_second(result.runs, result.elapsed),
                per_second(result.stats.messages, result.elapsed),
                per_second(result.stats.housekeeping, result.elapsed), result.elapsed.count());
}

std::string campaign_text(const CampaignReport& report, std::string_view program) {
    const scenarios::CampaignResult& result = report.result;
    std::string text;
    for (std::size_t index = 0; index < result.failures.size(); ++index) {
        const scenarios::Failure& failure = result.failures[index];
        text += violation_text(failure.violation) + origin_text(failure) +
                next_steps_text(report.reproducers.at(index), program) + '\n';
    }
    return text + figures_text(report) + '\n' + verdict_text(report);
}

Summary summary_of(const CampaignReport& report) {
    const scenarios::CampaignResult& result = report.result;
    Summary summary{.command = "ghostsim fuzz",
                    .verdict = verdict_text(report),
                    .figures = figures_text(report)};
    summary.verdict.pop_back();
    for (std::size_t index = 0; index < result.failures.size(); ++index) {
        const scenarios::Failure& failure = result.failures[index];
        const auto ids = scenarios::ids_in(failure.cause.value_or(Switches{}), *result.protocol);
        summary.findings.push_back({.violation = failure.violation,
                                    .cause = fmt::format("{}", fmt::join(ids, ", ")),
                                    .details = origin_text(failure),
                                    .reproducer = report.reproducers.at(index)});
    }
    return summary;
}

}  // namespace ghostsim::report
