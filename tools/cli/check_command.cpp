#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/check/check_report.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>

namespace ghostsim::cli {

ExitStatus execute(const CheckCommand& command) {
    ExitStatus status = ExitStatus::pass;
    std::vector<report::TestCase> cases;
    const auto tell = [&](const check::Result& result) {
        for (const std::string& warning : result.warnings) {
            print_error("warning: " + warning);
        }
        print_result(command.formats.is_json
                         ? check::result_json(result)
                         : (cases.empty() ? "" : "\n") + check::result_text(result));
        std::ranges::move(check::test_cases_of(result), std::back_inserter(cases));
        if (result.verdict() != report::Verdict::pass && status != ExitStatus::fail) {
            const bool has_failed = result.verdict() == report::Verdict::fail;
            status = has_failed ? ExitStatus::fail : ExitStatus::inconclusive;
        }
    };
    try {
        check::check_files(check::log_files(command.paths), {command.max_skew, command.protocol},
                           tell);
    } catch (const InputError& error) {
        print_error(error.what());
        if (command.paths.size() == 1 && command.paths.front().ends_with(".json")) {
            print_error("`check` reads JSON Lines, one fact a line. For a scenario, use `run`");
        }
        cases.push_back(report::test_case_of_bad_input(
            fmt::format("{}", fmt::join(command.paths, " ")), error.what()));
        status = ExitStatus::bad_input;
    }
    if (const auto& junit_file = command.formats.junit_file) {
        report::write_junit(*junit_file, "ghostsim check", cases);
    }
    return status;
}

}  // namespace ghostsim::cli
