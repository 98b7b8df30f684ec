#include <fmt/format.h>

#include <ghostsim/scenarios/report/replay.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>

namespace ghostsim::cli {
namespace {

bool overrides_anything(const scenarios::Overrides& overrides) {
    return overrides.seed || overrides.protocol || overrides.profile ||
           !overrides.mutants.empty() || !overrides.settings.empty();
}

void draw(const traces::Trace& trace, const RenderCommand& command) {
    const std::string cut = traces::render_file(trace, command.options, command.output_file);
    if (!cut.empty()) {
        print_error(cut);
    }
    // There, one more line would become part of the picture.
    if (command.output_file == "/dev/stdout") {
        return;
    }
    const std::string remark =
        trace.violations.empty()
            ? ""
            : fmt::format("; the run violates {}", trace.violations.front().property);
    print_result(report::printable(fmt::format("Drew {}{}", command.output_file, remark)) + '\n');
}

}  // namespace

ExitStatus execute(const RenderCommand& command) {
    if (traces::is_trace_file(command.input_file)) {
        if (overrides_anything(command.overrides)) {
            throw InputError(fmt::format(
                "{} is a trace, and --seed, --protocol, --profile, --mutant and --set only change "
                "a scenario",
                command.input_file));
        }
        draw(traces::read_trace(command.input_file), command);
        return ExitStatus::pass;
    }
    const report::Replay replay(command.input_file, command.overrides,
                                report::Replay::Keep::whole_trace);
    if (const auto& complaint = replay.outcome().complaint) {
        print_error(fmt::format("{} fails: {}", command.input_file, *complaint));
    }
    draw(replay.trace(), command);
    return ExitStatus::pass;
}

}  // namespace ghostsim::cli
