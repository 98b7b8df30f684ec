#pragma once

#include <string>

#include <ghostsim/scenarios/report/replay.hpp>

// A run's result for people, in whole lines.

namespace ghostsim::report {

/// What happened in one run, and the verdict.
std::string account_text(const Replay& replay);

/// One line, and below it the reasons if the run failed.
std::string brief_text(const Replay& replay);

/// The run's violations and its complaint, if it has any.
std::string findings_text(const Replay& replay);

/// The property, the sentence and the recent facts.
std::string violation_text(const Violation& violation, bool is_expected = false);

/// Moves, messages, packets and deaths, of one run or of many.
std::string traffic_text(const scenarios::Stats& stats);

}  // namespace ghostsim::report
