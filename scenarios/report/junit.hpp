#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/report/campaign_report.hpp>
#include <ghostsim/scenarios/report/replay.hpp>
#include <ghostsim/scenarios/report/survey_report.hpp>

namespace ghostsim::report {

struct TestCase {
    enum class Status : std::uint8_t { passed, failed, error, skipped };

    std::string name;
    /// JUnit's `classname`.
    std::string group;
    Status status = Status::passed;
    /// Unless it passed: the kind of trouble, one sentence, and the whole story.
    std::string type;
    std::string message;
    std::string details;
};

TestCase test_case_of(const Replay& replay);

TestCase test_case_of_bad_input(const std::string& file, std::string_view message);

/// One for each failure, and one for each property that did not fail.
std::vector<TestCase> test_cases_of(const CampaignReport& report);

/// One for each mutant.
std::vector<TestCase> test_cases_of(const scenarios::Survey& survey);

/// Throws InputError.
void write_junit(const std::filesystem::path& file, std::string_view suite_name,
                 const std::vector<TestCase>& cases);

}  // namespace ghostsim::report
