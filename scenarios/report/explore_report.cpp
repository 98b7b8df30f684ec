
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/report/explore_report.hpp>
#include <ghostsim/scenarios/report/json_values.hpp>
#include <ghostsim/scenarios/report/reproducer.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>

namespace ghostsim::report {
namespace {

using End = sim::Exploration::End;

std::uint64_t megabytes(std::uint64_t bytes) {
    return (bytes + (1U << 20U) - 1) >> 20U;
}

std::string further(std::uint32_t actions) {
    return counted(actions, "further action");
}

std::vector<std::string_view> reductions_of(const ExploreReport& report) {
    std::vector<std::string_view> reductions;
    if (report.result.used_symmetry) {
        reductions.emplace_back("symmetry");
    }
    if (report.options.uses_partial_order) {
        reductions.emplace_back("partial-order");
    }
    return reductions;
}

std::string conclusion_of(const ExploreReport& report) {
    const scenarios::ExploreResult& result = report.result;
    if (result.counterexample) {
        return fmt::format("{} fails with {}{}", result.counterexample->violation.property,
                           further(result.counterexample->actions),
                           result.actions_exhausted ? ", and nothing fails with fewer" : "");
    }
    if (!result.untaken_steps.empty()) {
        return fmt::format(
            "nothing failed, but {} of the scenario never applied, the first being {}",
            counted(result.untaken_steps.size(), "step"), result.untaken_steps.front());
    }
    if (result.end == End::exhausted) {
        std::string text = fmt::format("all {} properties hold in every interleaving with up to {}",
                                       result.property_count, further(report.options.actions));
        if (result.has_met_timeout_bound) {
            text += " and " + counted(report.options.timeouts, "timeout");
        }
        if (result.timed_steps > 0) {
            text += fmt::format(", after a warm-up of {} that ran in one order only",
                                counted(result.timed_steps, "step"));
        }
        return text;
    }
    return fmt::format(
        "{}, with no violation so far; {}",
        result.end == End::stopped ? "stopped early" : "the memory limit was reached",
        result.actions_exhausted ? "exhausted only up to " + further(*result.actions_exhausted)
                                 : "nothing was exhausted");
}

std::string verdict_sentence(const ExploreReport& report) {
    constexpr std::array headings{"PASS", "FAIL", "INCONCLUSIVE"};
    return fmt::format("{}: {}", headings.at(index_of(report.verdict())), conclusion_of(report));
}

std::string size_line(const scenarios::Scenario& reproducer) {
    return line("  The reproducer has {}.", counted(reproducer.steps.size(), "step"));
}

std::string bounds_text(const ExploreReport& report) {
    const scenarios::ExploreResult& result = report.result;
    std::string text = line("World:    {} on {}, at link level", fmt::join(result.entities, ", "),
                            counted(result.app_count, "CellApp"));
    if (result.timed_steps > 0) {
        text += line("Warm-up:  {} of the scenario, run once with the clock",
                     counted(result.timed_steps, "step"));
    }
    if (result.interleaved_steps > 0) {
        text += line("Steps:    {} of the scenario, with any deliveries between them",
                     counted(result.interleaved_steps, "step"));
    }
    if (report.options.actions > 0) {
        text +=
            line("Actions:  up to {} of {}", report.options.actions, fmt::join(result.kinds, ", "));
    }
    return text + line("Timeouts: up to {} on a path; {}", report.options.timeouts,
                       result.has_met_timeout_bound ? "some paths had more, which ran in one order"
                                                    : "no path needed more");
}

std::string counts_text(const ExploreReport& report) {
    const sim::ExploreCounts& counts = report.result.counts;
    const std::vector<std::string_view> reductions = reductions_of(report);
    return line("Search:   {}, {} of them quiet; {}", counted(counts.states, "state"),
                fmt::group_digits(counts.states_at_rest),
                counted(counts.transitions, "transition")) +
           line("Reduced:  {}",
                reductions.empty() ? "no" : fmt::format("by {}", fmt::join(reductions, " and "))) +
           line("Odds:     {:.0e} that a fingerprint collision hid a state",
                counts.collision_odds()) +
           line("Cost:     {:.1f} s, {} MB", report.result.elapsed.count(),
                fmt::group_digits(megabytes(counts.bytes)));
}

}  // namespace

Verdict ExploreReport::verdict() const {
    if (result.counterexample) {
        return Verdict::fail;
    }
    return result.end == End::exhausted && result.untaken_steps.empty() ? Verdict::pass
                                                                        : Verdict::inconclusive;
}

void ExploreReport::save_reproducer(const std::filesystem::path& folder) {
    if (const auto& found = result.counterexample) {
        reproducer = report::save_reproducer(found->scenario, found->violation.property, folder);
    }
}

std::string progress_text(const sim::ExploreCounts& counts, std::chrono::duration<double> elapsed) {
    return fmt::format("{:.0f} s: {}, {} steps and actions deep, {} MB", elapsed.count(),
                       counted(counts.states, "state"), counts.layers_done,
                       fmt::group_digits(megabytes(counts.bytes)));
}

std::string explore_text(const ExploreReport& report, std::string_view program) {
    std::string text;
    if (const auto& found = report.result.counterexample) {
        text = violation_text(found->violation) + size_line(found->scenario) +
               next_steps_text(report.reproducer, program) + '\n';
    }
    return text + bounds_text(report) + counts_text(report) + '\n' +
           line("{}", verdict_sentence(report));
}

Summary summary_of(const ExploreReport& report) {
    Summary summary{.command = "ghostsim explore " + report.file,
                    .verdict = verdict_sentence(report),
                    .figures = bounds_text(report) + counts_text(report)};
    if (const auto& found = report.result.counterexample) {
        summary.findings.push_back({.violation = found->violation,
                                    .details = size_line(found->scenario),
                                    .reproducer = report.reproducer});
    }
    return summary;
}

std::string explore_json(const ExploreReport& report) {
    const scenarios::ExploreResult& result = report.result;
    Json failures = Json::array();
    if (const auto& found = result.counterexample) {
        const Reproducer& saved = report.reproducer;
        failures.push_back({{"property", found->violation.property},
                            {"scenario", saved.scenario},
                            {"picture", saved.picture ? Json(*saved.picture) : Json()},
                            {"page", saved.page ? Json(*saved.page) : Json()},
                            {"message", found->violation.message},
                            {"actions", found->actions}});
    }
    return json_line(
        {{"verdict", name_of(report.verdict())},
         {"conclusion", conclusion_of(report)},
         {"bounds",
          {{"actions", report.options.actions},
           {"kinds", result.kinds},
           {"entities", result.entities},
           {"apps", result.app_count},
           {"timed_steps", result.timed_steps},
           {"interleaved_steps", result.interleaved_steps},
           {"timeouts", report.options.timeouts},
           {"met_timeout_bound", result.has_met_timeout_bound}}},
         {"actions_exhausted", result.actions_exhausted ? Json(*result.actions_exhausted) : Json()},
         {"untaken_steps", result.untaken_steps},
         {"reductions", reductions_of(report)},
         {"stats",
          {{"states", result.counts.states},
           {"transitions", result.counts.transitions},
           {"quiet_states", result.counts.states_at_rest},
           {"collision_odds", result.counts.collision_odds()}}},
         {"failures", std::move(failures)}});
}

TestCase test_case_of(const ExploreReport& report) {
    TestCase test{.name = report.file, .group = "explore"};
    if (const auto& found = report.result.counterexample) {
        test.status = TestCase::Status::failed;
        test.type = found->violation.property;
        test.message = found->violation.message;
        test.details = fmt::format("{}Reproducer: {}\n", violation_text(found->violation),
                                   report.reproducer.scenario);
    } else if (report.verdict() == Verdict::inconclusive) {
        test.status = TestCase::Status::skipped;
        test.message = conclusion_of(report);
    }
    return test;
}

}  // namespace ghostsim::report
