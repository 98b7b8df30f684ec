#pragma once

#include <string>
#include <vector>

#include <ghostsim/scenarios/check/check.hpp>
#include <ghostsim/scenarios/report/junit.hpp>

namespace ghostsim::check {

/// For people: the findings, what was and was not checked, and the verdict.
std::string result_text(const Result& result);

/// One line. docs/logs.md describes the fields.
std::string result_json(const Result& result);

/// One for each property. What is inconclusive or unchecked is skipped.
std::vector<report::TestCase> test_cases_of(const Result& result);

}  // namespace ghostsim::check
