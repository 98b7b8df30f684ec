#pragma once

#include <string>

#include <ghostsim/scenarios/report/campaign_report.hpp>
#include <ghostsim/scenarios/report/replay.hpp>
#include <ghostsim/scenarios/report/survey_report.hpp>

// Results for programs: one line of JSON each. docs/commands.md describes the fields.

namespace ghostsim::report {

std::string replay_json(const Replay& replay);

/// Holds nothing that depends on the machine or on the number of threads.
std::string campaign_json(const CampaignReport& report);

std::string survey_json(const scenarios::Survey& survey);

}  // namespace ghostsim::report
