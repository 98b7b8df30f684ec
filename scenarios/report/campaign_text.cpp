#include <cmath>
#include <cstddef>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/campaign/strategy_names.hpp>
#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/promises.hpp>
#include <ghostsim/scenarios/report/campaign_report.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {
namespace {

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
