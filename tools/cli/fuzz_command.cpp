#include <chrono>
#include <random>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/json.hpp>
#include <ghostsim/scenarios/report/junit.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/long_command.hpp>
#include <ghostsim/tools/cli/monitor.hpp>

namespace ghostsim::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto default_time = 10s;

scenarios::CampaignOptions options_of(const FuzzCommand& command) {
    if (command.time == Duration::zero()) {
        throw InputError("--time: must be greater than 0s");
    }
    scenarios::CampaignOptions options{.overrides = command.overrides, .runs = command.runs};
    if (!options.overrides.seed) {
        options.overrides.seed = std::random_device()();
    }
    if (command.model_file) {
        options.model = scenarios::load_scenario(*command.model_file, options.overrides);
    }
    if (command.time || !command.runs) {
        options.time = command.time.value_or(default_time);
    }
    options.strategy = scenarios::strategies_named({&command.strategy, 1}).at(0);
    options.jobs = threads_for(command.jobs);
    return options;
}

report::CampaignReport watch_campaign(scenarios::CampaignOptions options) {
    Monitor monitor;
    std::cerr << fmt::format("Fuzzing from seed {} on {}\n", options.overrides.seed.value_or(0),
                             report::counted(options.jobs, "thread"));
    options.on_progress = [&](const auto& progress) {
        return monitor.go_on(progress.elapsed, report::progress_text(progress));
    };
    report::CampaignReport campaign{.result = scenarios::run_campaign(options)};
    campaign.was_interrupted = monitor.has_stopped();
    return campaign;
}

}  // namespace

ExitStatus execute(const FuzzCommand& command) {
    require_room_in(command.out_folder, "--out", command.out_folder);
    report::CampaignReport campaign = watch_campaign(options_of(command));
    campaign.reproducers = report::save_reproducers(campaign.result, command.out_folder);

    if (command.formats.is_json) {
        std::cerr << report::speed_text(campaign.result);
        print_result(report::campaign_json(campaign));
    } else {
        print_result(report::campaign_text(campaign, command.program));
    }
    if (const auto& junit_file = command.formats.junit_file) {
        report::write_junit(*junit_file, "ghostsim fuzz", report::test_cases_of(campaign));
    }
    return status_of(campaign.verdict());
}

}  // namespace ghostsim::cli
