#include <ghostsim/scenarios/report/shrink_report.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>

namespace ghostsim::cli {

ExitStatus execute(const ShrinkCommand& command) {
    scenarios::ShrinkOptions options;
    if (command.effort_millions) {
        options.effort_max = *command.effort_millions * 1'000'000;
    }
    const scenarios::ShrunkFile shrunk =
        scenarios::shrink_file(command.input_file, command.output_file, command.overrides, options);
    print_result(command.is_json ? report::with_engine_files(report::shrink_json(shrunk),
                                                             command.overrides.engine_files)
                                 : report::shrink_text(shrunk, command.program));
    return ExitStatus::pass;
}

}  // namespace ghostsim::cli
