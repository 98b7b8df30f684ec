#include <filesystem>
#include <ostream>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/comparison_report.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/long_command.hpp>
#include <ghostsim/tools/cli/monitor.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::cli {
namespace {

std::optional<scenarios::Comparison> watch_comparison(const CompareCommand& command) {
    scenarios::ComparisonOptions options{.choice = {.protocols = command.protocols,
                                                    .profiles = command.profiles,
                                                    .overrides = command.overrides},
                                         .jobs = threads_for(command.jobs),
                                         .rows = command.metrics};
    options.seeds = command.seeds.value_or(options.seeds);
    for (const std::string& axis : command.axes) {
        options.choice.axes.push_back(scenarios::parse_axis(axis));
    }
    if (!command.is_sweep) {
        options.choice.default_to_all();
    }
    Monitor monitor;
    options.on_progress = [&](std::chrono::duration<double> elapsed, std::uint64_t done,
                              std::uint64_t wanted) {
        return monitor.go_on(elapsed,
                             fmt::format("{:.0f} s: {} of {} runs", elapsed.count(), done, wanted));
    };
    return scenarios::compare_variants(command.file, options);
}

}  // namespace

ExitStatus execute(const CompareCommand& command) {
    require_room_for(command.csv_file, "--csv");
    require_room_for(command.chart_file, "--chart");
    if (command.chart_file && std::filesystem::path(*command.chart_file).extension() != ".svg") {
        throw InputError(fmt::format("--chart {}: the chart is SVG, so the name must end in .svg",
                                     *command.chart_file));
    }
    const std::optional<scenarios::Comparison> comparison = watch_comparison(command);
    if (!comparison) {
        print_error("stopped before every seed had run, so there is nothing to compare");
        return ExitStatus::inconclusive;
    }
    print_result(command.is_json ? report::with_engine_files(report::comparison_json(*comparison),
                                                             command.overrides.engine_files)
                                 : report::comparison_text(*comparison));
    if (command.csv_file) {
        traces::write_file(*command.csv_file,
                           [&](std::ostream& out) { out << report::comparison_csv(*comparison); });
    }
    if (command.chart_file) {
        traces::write_file(*command.chart_file, [&](std::ostream& out) {
            out << report::comparison_chart(*comparison);
        });
    }
    return ExitStatus::pass;
}

}  // namespace ghostsim::cli
