#include <chrono>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/shrink_report.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/long_command.hpp>
#include <ghostsim/tools/cli/monitor.hpp>

namespace ghostsim::cli {
namespace {

struct WatchedShrinking {
    scenarios::ShrunkFile shrunk;
    bool was_stopped = false;
};

WatchedShrinking watch_shrinking(const ShrinkCommand& command) {
    scenarios::ShrinkOptions options;
    if (command.effort_millions) {
        options.effort_max = *command.effort_millions * 1'000'000;
    }
    Monitor monitor;
    const auto start = std::chrono::steady_clock::now();
    // The shrinker asks far more often than a terminal should be written to.
    auto next_look = start;
    options.should_stop = [&] {
        if (const auto now = std::chrono::steady_clock::now(); now >= next_look) {
            next_look = now + std::chrono::milliseconds(100);
            const std::chrono::duration<double> elapsed = now - start;
            monitor.go_on(elapsed,
                          fmt::format("{:.0f} s: shrinking; Ctrl-C saves the smallest so far",
                                      elapsed.count()));
        }
        return monitor.has_stopped();
    };
    return {.shrunk = scenarios::shrink_file(command.input_file, command.output_file,
                                             command.overrides, options),
            .was_stopped = monitor.has_stopped()};
}

}  // namespace

ExitStatus execute(const ShrinkCommand& command) {
    require_room_for(command.output_file, "--output");
    const auto [shrunk, was_stopped] = watch_shrinking(command);
    print_result(command.is_json ? report::with_engine_files(report::shrink_json(shrunk),
                                                             command.overrides.engine_files)
                                 : report::shrink_text(shrunk, command.program));
    return was_stopped ? ExitStatus::inconclusive : ExitStatus::pass;
}

}  // namespace ghostsim::cli
