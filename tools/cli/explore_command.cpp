#include <chrono>

#include <unistd.h>

#include <ghostsim/scenarios/report/explore_report.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/long_command.hpp>
#include <ghostsim/tools/cli/monitor.hpp>

namespace ghostsim::cli {
namespace {

std::uint64_t half_of_memory() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE));
}

scenarios::ExploreOptions options_of(const ExploreCommand& command) {
    if (command.time == Duration::zero()) {
        throw InputError("--time: must be greater than 0s");
    }
    scenarios::ExploreOptions options{.uses_symmetry = !command.has_no_symmetry,
                                      .uses_partial_order = !command.has_no_partial_order};
    options.actions = static_cast<std::uint32_t>(command.actions.value_or(options.actions));
    options.timeouts = static_cast<std::uint32_t>(command.timeouts.value_or(options.timeouts));
    options.limits.jobs = threads_for(command.jobs);
    options.limits.bytes = command.bytes.value_or(half_of_memory());
    return options;
}

scenarios::ExploreResult watch_search(const ExploreCommand& command,
                                      scenarios::ExploreOptions options) {
    const scenarios::Scenario scenario = scenarios::load_scenario(command.file, command.overrides);
    const auto start = std::chrono::steady_clock::now();
    Monitor monitor;
    options.limits.on_progress = [&](const sim::ExploreCounts& counts) {
        const auto elapsed = std::chrono::steady_clock::now() - start;
        return monitor.go_on(elapsed, report::progress_text(counts, elapsed)) &&
               (!command.time || elapsed < *command.time);
    };
    return scenarios::explore(scenario, options);
}

}  // namespace

ExitStatus execute(const ExploreCommand& command) {
    require_room_in(command.out_folder, "--out", command.out_folder);
    require_room_for(command.formats);
    report::ExploreReport search{.file = command.file, .options = options_of(command)};
    search.result = watch_search(command, search.options);
    search.save_reproducer(command.out_folder);
    print_result(command.formats.is_json ? report::with_engine_files(report::explore_json(search),
                                                                     command.overrides.engine_files)
                                         : report::explore_text(search, command.program));
    if (const auto& junit_file = command.formats.junit_file) {
        report::write_junit(*junit_file, "ghostsim explore", {report::test_case_of(search)});
    }
    if (const auto& summary_file = command.formats.summary_file) {
        report::write_summary(*summary_file, report::summary_of(search), command.program);
    }
    return status_of(search.verdict());
}

}  // namespace ghostsim::cli
