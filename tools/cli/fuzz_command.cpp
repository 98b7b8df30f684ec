#include <chrono>
#include <random>

#include <fmt/format.h>

#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/campaign/merge.hpp>
#include <ghostsim/scenarios/campaign/strategy_names.hpp>
#include <ghostsim/scenarios/report/json.hpp>
#include <ghostsim/scenarios/report/junit.hpp>
#include <ghostsim/scenarios/report/text.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/long_command.hpp>
#include <ghostsim/tools/cli/monitor.hpp>
#include <ghostsim/traces/states/view.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto default_time = 10s;

void check_shard(const FuzzCommand& command) {
    if (command.shard && !command.overrides.seed) {
        throw InputError("--shard needs --seed, the same for every shard of the campaign");
    }
    if (command.shard && command.runs && *command.runs < command.shard->count) {
        throw InputError(
            fmt::format("--runs {} is for the whole campaign, and too few for {} shards",
                        *command.runs, command.shard->count));
    }
}

/// A user's own list that has gone missing must not give way to ours unnoticed.
void mention_bundled_lists(const std::vector<std::string>& known_files) {
    for (const std::string& file : known_files) {
        if (!scenarios::find_bundled(file).empty()) {
            std::cerr << report::line("--known {} is no file here, so it is the bundled list",
                                      file);
        }
    }
}

scenarios::CampaignOptions options_of(const FuzzCommand& command) {
    check_shard(command);
    mention_bundled_lists(command.known_files);
    if (command.time == Duration::zero()) {
        throw InputError("--time: must be greater than 0s");
    }
    scenarios::CampaignOptions options{
        .overrides = command.overrides, .runs = command.runs, .shard = command.shard};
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
    options.stops_at_first = command.is_stopping_at_first;
    options.known_files.assign(command.known_files.begin(), command.known_files.end());
    options.counts_states = command.states_file.has_value();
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

std::string picture_of_states(const scenarios::CampaignResult& result, const FuzzCommand& command) {
    const traces::states::Sum sum{
        fmt::format("{} from seed {}", report::counted(result.runs, "run"), result.seed),
        fmt::format("{} failed. Set-up is counted.",
                    report::counted(result.failed_runs + result.known_runs, "run")),
        result.states};
    return traces::states::draw(sum, command.machine, traces::format_of(*command.states_file))
        .content;
}

void require_room_for_output(const CampaignOutput& output) {
    require_room_in(output.out_folder, "--out", output.out_folder);
    require_room_for(output.save_known_file, "--save-known");
    require_room_for(output.formats);
}

void publish(report::CampaignReport& campaign, const CampaignOutput& output,
             std::span<const scenarios::EngineFile> engine_files) {
    campaign.requires_probes = output.is_requiring_probes;
    campaign.reproducers = report::save_reproducers(campaign.result, output.out_folder);
    print_result(output.formats.is_json
                     ? report::with_engine_files(report::campaign_json(campaign), engine_files)
                     : report::campaign_text(campaign, output.program));
    if (const auto& file = output.save_known_file) {
        traces::write_file(*file, [&](std::ostream& out) {
            out << format_known(known_after(campaign.result), *campaign.result.protocol);
        });
    }
    if (const auto& junit_file = output.formats.junit_file) {
        report::write_junit(*junit_file, "ghostsim fuzz", report::test_cases_of(campaign));
    }
    if (const auto& summary_file = output.formats.summary_file) {
        report::write_summary(*summary_file, report::summary_of(campaign), output.program);
    }
}

report::CampaignReport watch_merge(const MergeCommand& command) {
    Monitor monitor;
    scenarios::MergedCampaign merged = scenarios::merge_shards(
        command.files, threads_for(command.jobs), [&](const auto& progress) {
            return monitor.go_on(progress.elapsed, report::progress_text(progress));
        });
    return {.result = std::move(merged.result),
            .was_interrupted = merged.was_interrupted,
            .missing_shards = std::move(merged.missing_shards)};
}

}  // namespace

ExitStatus execute(const FuzzCommand& command) {
    require_room_for_output(command.output);
    require_room_for(command.states_file, "--states");
    if (command.states_file) {
        // A wrong name or a missing Graphviz must not come to light only after the campaign.
        picture_of_states({}, command);
    }
    report::CampaignReport campaign = watch_campaign(options_of(command));
    if (command.output.formats.is_json) {
        std::cerr << report::speed_text(campaign.result);
    }
    publish(campaign, command.output, command.overrides.engine_files);
    if (const auto& file = command.states_file) {
        const std::string picture = picture_of_states(campaign.result, command);
        traces::write_file(*file, [&](std::ostream& out) { out << picture; });
    }
    return status_of(campaign.verdict());
}

ExitStatus execute(const MergeCommand& command) {
    require_room_for_output(command.output);
    report::CampaignReport campaign = watch_merge(command);
    publish(campaign, command.output, {});
    return status_of(campaign.verdict());
}

}  // namespace ghostsim::cli
