#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include <ghostsim/scenarios/check/drawn_logs.hpp>
#include <ghostsim/scenarios/report/replay.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/traces/states/view.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::cli {
namespace {

check::DrawnLogs read_logs(std::span<const std::filesystem::path> files,
                           const RenderCommand& command) {
    const scenarios::Overrides& overrides = command.overrides;
    if (overrides.seed || overrides.profile || !overrides.mutants.empty() ||
        !overrides.settings.empty() || !overrides.engine_files.empty()) {
        throw InputError(
            fmt::format("{} is a trace, and --seed, --profile, --mutant, --set and --config only "
                        "change a scenario",
                        traces::name_of_log(files.front())));
    }
    return check::read_for_drawing(files, {command.max_skew, overrides.protocol});
}

const traces::Trace& with_warnings(const check::DrawnLogs& logs) {
    for (const std::string& warning : logs.warnings) {
        print_error("warning: " + warning);
    }
    return logs.trace;
}

/// Reads the trace or runs the scenario.
void with_trace_of(const std::filesystem::path& file, const RenderCommand& command,
                   const std::function<void(const traces::Trace&)>& use) {
    if (traces::is_trace_file(file)) {
        use(with_warnings(read_logs({&file, 1}, command)));
        return;
    }
    if (command.max_skew) {
        throw InputError(fmt::format("{} is no log, so --max-skew does not apply", file.string()));
    }
    const report::Replay replay(file, command.overrides, report::Replay::Keep::whole_trace);
    if (const auto& complaint = replay.outcome().complaint) {
        print_error(fmt::format("{} fails: {}", file.string(), *complaint));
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

void draw_sum(std::span<const std::filesystem::path> files, const RenderCommand& command) {
    const traces::RenderOptions& options = command.options;
    traces::refuse_idle_flags(options);
    const traces::Format format =
        options.format ? *options.format : traces::format_of(command.output_file);
    traces::states::Sum sum{fmt::format("The sum of {} runs", files.size())};
    for (const std::filesystem::path& file : files) {
        with_trace_of(file, command, [&](const traces::Trace& trace) {
            try {
                sum.add(trace, options);
            } catch (const InputError& error) {
                throw InputError(fmt::format("{}: {}", file.string(), error.what()));
            }
        });
    }
    const traces::Picture picture = traces::states::draw(sum, options.machine, format);
    traces::write_file(command.output_file, [&](std::ostream& out) { out << picture.content; });
    announce(command, picture.cut, "");
}

}  // namespace

ExitStatus execute(const RenderCommand& command) {
    const std::vector<std::filesystem::path> files = check::log_files(command.input_files);
    if (files.size() == 1) {
        with_trace_of(files.front(), command,
                      [&](const traces::Trace& trace) { draw(trace, command); });
        return ExitStatus::pass;
    }
    std::string why_several = "a scenario is a run of its own";
    if (std::ranges::all_of(files, traces::is_trace_file)) {
        const check::DrawnLogs logs = read_logs(files, command);
        if (!logs.spread_node) {
            draw(with_warnings(logs), command);
            return ExitStatus::pass;
        }
        why_several = fmt::format("{} has facts in two files; if they are one log, join them",
                                  *logs.spread_node);
    }
    if (command.options.view != traces::View::states) {
        throw InputError(
            fmt::format("several runs need --view states, which sums them ({})", why_several));
    }
    draw_sum(files, command);
    return ExitStatus::pass;
}

}  // namespace ghostsim::cli
