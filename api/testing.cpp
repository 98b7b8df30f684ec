#include <algorithm>
#include <ostream>

#include <fmt/format.h>

#include <ghostsim/api/enrolment.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/report/campaign_report.hpp>
#include <ghostsim/scenarios/report/explore_report.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/testing.hpp>

namespace ghostsim::api {
namespace {

/// A search that needs more is for the command line.
constexpr std::uint64_t search_bytes_max = std::uint64_t{1} << 30U;

scenarios::Overrides overrides_of(const Flags& flags) {
    if (flags.jobs == 0) {
        throw InputError("jobs must be at least 1");
    }
    const auto if_given = [](const std::string& value) {
        return value.empty() ? std::nullopt : std::optional(value);
    };
    return {.seed = flags.seed,
            .protocol = if_given(flags.protocol),
            .profile = if_given(flags.profile),
            .mutants = flags.mutants,
            .settings = flags.set};
}

void add_violated(Result& result, const Violation& violation) {
    if (!result.violates(violation.property)) {
        result.violated.push_back(violation.property);
    }
}

void add_failure(Result& result, const Violation& violation, const scenarios::Scenario& scenario) {
    add_violated(result, violation);
    result.account += fmt::format("{}This scenario replays it:\n{}\n",
                                  report::violation_text(violation), format_scenario(scenario));
}

}  // namespace

bool Result::violates(std::string_view property) const {
    return std::ranges::find(violated, property) != violated.end();
}

std::ostream& operator<<(std::ostream& out, const Result& result) {
    return out << result.account;
}

Result replay(const Registry& registry, const std::string& scenario_file, const Flags& flags) {
    const detail::Enrolment enrolment(registry);
    const report::Replay run(scenario_file, overrides_of(flags), report::Replay::Keep::milestones);
    Result result{.passed = run.outcome().passed, .account = report::account_text(run)};
    for (const Violation& violation : run.outcome().violations) {
        add_violated(result, violation);
    }
    return result;
}

Result fuzz(const Registry& registry, std::uint64_t runs, const Flags& flags) {
    if (runs == 0) {
        throw InputError("fuzz needs at least one run");
    }
    const detail::Enrolment enrolment(registry);
    scenarios::CampaignOptions options{
        .overrides = overrides_of(flags), .runs = runs, .jobs = flags.jobs};
    options.overrides.seed = flags.seed.value_or(1);
    const report::CampaignReport campaign{.result = scenarios::run_campaign(options)};
    Result result{.passed = campaign.verdict() == report::Verdict::pass};
    for (const scenarios::Failure& failure : campaign.result.failures) {
        add_failure(result, failure.violation, failure.scenario);
    }
    result.account +=
        fmt::format("{} of {} from seed {} failed, with {} in all\n", campaign.result.failed_runs,
                    report::counted(campaign.result.runs, "run"), campaign.result.seed,
                    report::counted(campaign.migrations(), "migration"));
    return result;
}

Result explore(const Registry& registry, const std::string& scenario_file, std::uint32_t actions,
               const Flags& flags) {
    const detail::Enrolment enrolment(registry);
    report::ExploreReport search{.file = scenario_file, .options = {.actions = actions}};
    search.options.limits.jobs = flags.jobs;
    search.options.limits.bytes = search_bytes_max;
    search.result = scenarios::explore(scenarios::load_scenario(scenario_file, overrides_of(flags)),
                                       search.options);
    Result result{.passed = search.verdict() == report::Verdict::pass};
    if (const auto& found = search.result.counterexample) {
        add_failure(result, found->violation, found->scenario);
    } else {
        result.account = report::explore_text(search, "");
    }
    return result;
}

}  // namespace ghostsim::api
