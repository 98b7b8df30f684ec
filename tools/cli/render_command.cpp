#include <functional>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/replay.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/trace_commands.hpp>
#include <ghostsim/traces/states/view.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::cli {
namespace {

bool overrides_anything(const scenarios::Overrides& overrides) {
    return overrides.seed || overrides.protocol || overrides.profile ||
           !overrides.mutants.empty() || !overrides.settings.empty();
}

/// Reads the trace or runs the scenario.
void with_trace_of(const std::string& file, const scenarios::Overrides& overrides,
                   const std::function<void(const traces::Trace&)>& use) {
    if (traces::is_trace_file(file)) {
        if (overrides_anything(overrides)) {
            throw InputError(fmt::format(
                "{} is a trace, and --seed, --protocol, --profile, --mutant and --set only change "
                "a scenario",
                file));
        }
        use(traces::read_trace(file));
        return;
    }
    const report::Replay replay(file, overrides, report::Replay::Keep::whole_trace);
    if (const auto& complaint = replay.outcome().complaint) {
        print_error(fmt::format("{} fails: {}", file, *complaint));
    }
    use(replay.trace());
}

void announce(const RenderCommand& command, const std::string& cut, std::string_view remark) {
    if (!cut.empty()) {
        print_error(cut);
    }
    // There, one more line would become part of the picture.
    if (command.output_file != "/dev/stdout") {
        print_result(report::printable(fmt::format("Drew {}{}", command.output_file, remark)) +
                     '\n');
    }
}

void draw(const traces::Trace& trace, const RenderCommand& command) {
    announce(command, traces::render_file(trace, command.options, command.output_file),
             trace.violations.empty()
                 ? ""
                 : fmt::format("; the run violates {}", trace.violations.front().property));
}

void draw_sum(const RenderCommand& command) {
    const traces::RenderOptions& options = command.options;
    if (options.view != traces::View::states) {
        throw InputError("several inputs need --view states, which sums them");
    }
    traces::refuse_idle_flags(options);
    const traces::Format format =
        options.format ? *options.format : traces::format_of(command.output_file);
    traces::states::Sum sum{fmt::format("The sum of {} runs", command.input_files.size())};
    for (const std::string& file : command.input_files) {
        with_trace_of(file, command.overrides, [&](const traces::Trace& trace) {
            try {
                sum.add(trace, options);
            } catch (const InputError& error) {
                throw InputError(fmt::format("{}: {}", file, error.what()));
            }
        });
    }
    const traces::Picture picture = traces::states::draw(sum, options.machine, format);
    traces::write_file(command.output_file, [&](std::ostream& out) { out << picture.content; });
    announce(command, picture.cut, "");
}

}  // namespace

ExitStatus execute(const RenderCommand& command) {
    if (command.input_files.size() > 1) {
        draw_sum(command);
    } else {
        with_trace_of(command.input_files.front(), command.overrides,
                      [&](const traces::Trace& trace) { draw(trace, command); });
    }
    return ExitStatus::pass;
}

}  // namespace ghostsim::cli
