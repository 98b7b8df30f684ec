#pragma once

#include <string>
#include <string_view>

#include <ghostsim/scenarios/report/campaign_report.hpp>
#include <ghostsim/scenarios/report/replay.hpp>
#include <ghostsim/scenarios/report/summary.hpp>

// Results for people. Each text is whole lines, unless it says otherwise.

namespace ghostsim::report {

/// What happened in one run, and the verdict.
std::string account_text(const Replay& replay);

/// One line, and below it the reasons if the run failed.
std::string brief_text(const Replay& replay);

/// The run's violations and its complaint, if it has any.
std::string findings_text(const Replay& replay);

/// The property, the sentence and the recent facts.
std::string violation_text(const Violation& violation, bool is_expected = false);

/// Without a line end.
std::string progress_text(const scenarios::CampaignProgress& progress);

/// The figures that depend on the machine.
std::string speed_text(const scenarios::CampaignResult& result);

/// `program` is what the user types to start ghostsim.
std::string campaign_text(const CampaignReport& report, std::string_view program);
Summary summary_of(const CampaignReport& report);

}  // namespace ghostsim::report
