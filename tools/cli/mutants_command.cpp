#include <fmt/format.h>

#include <ghostsim/scenarios/report/json.hpp>
#include <ghostsim/scenarios/report/junit.hpp>
#include <ghostsim/scenarios/report/survey_report.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/long_command.hpp>
#include <ghostsim/tools/cli/monitor.hpp>

namespace ghostsim::cli {
namespace {

scenarios::Survey watch_survey(const MutantsCommand& command) {
    scenarios::SurveyOptions options{.overrides = command.overrides};
    if (!command.strategies.empty()) {
        options.strategies = scenarios::strategies_named(command.strategies);
    }
    options.seeds = command.seeds.value_or(options.seeds);
    options.runs = command.runs.value_or(options.runs);
    options.shrunk_seeds = command.shrunk_seeds.value_or(options.shrunk_seeds);
    options.jobs = threads_for(command.jobs);

    Monitor monitor;
    options.on_progress = [&](const scenarios::SurveyProgress& progress) {
        return monitor.go_on(progress.elapsed, report::progress_text(progress));
    };
    return scenarios::survey_mutants(options);
}

}  // namespace

ExitStatus execute(const MutantsCommand& command) {
    if (command.out_folder) {
        require_room_in(*command.out_folder, "--out", *command.out_folder);
    }
    const scenarios::Survey survey = watch_survey(command);
    print_result(command.formats.is_json ? report::with_engine_files(report::survey_json(survey),
                                                                     command.overrides.engine_files)
                                         : report::survey_text(survey));
    if (command.out_folder) {
        report::save_reproducers(survey, *command.out_folder);
    }
    if (const auto& junit_file = command.formats.junit_file) {
        report::write_junit(*junit_file, "ghostsim mutants", report::test_cases_of(survey));
    }
    return status_of(report::verdict_of(survey));
}

}  // namespace ghostsim::cli
