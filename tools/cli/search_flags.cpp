#include <ghostsim/scenarios/fuzz/fault_kinds.hpp>
#include <ghostsim/scenarios/fuzz/search.hpp>
#include <ghostsim/tools/cli/command_flags.hpp>
#include <ghostsim/tools/cli/flags.hpp>

namespace ghostsim::cli {
namespace {

void add_faults(CLI::App& app, scenarios::Overrides& overrides) {
    app.add_option("--faults", overrides.faults,
                   fmt::format("Inject only these faults; by default all:\n{}",
                               fmt::join(scenarios::fault_kind_names, ",")))
        ->type_name("KINDS")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(one_of(scenarios::fault_kind_names));
}

void add_shard(CLI::App& app, std::optional<scenarios::Shard>& shard) {
    const auto parse = [&shard](const std::string& text) {
        const auto number_in = [](const std::string& digits) {
            std::uint64_t number = 0;
            const char* const last = digits.data() + digits.size();
            return std::from_chars(digits.data(), last, number).ptr == last ? number : 0;
        };
        const std::size_t slash = text.find('/');
        shard = {number_in(text.substr(0, slash)), number_in(text.substr(slash + 1))};
        if (slash == std::string::npos || shard->index == 0 || shard->index > shard->count ||
            shard->count > scenarios::Shard::count_max) {
            throw CLI::ValidationError(
                "--shard", fmt::format("\"{}\" is not K/N with K from 1 to N and N at most {}",
                                       text, scenarios::Shard::count_max));
        }
    };
    app.add_option_function<std::string>(
           "--shard", parse, "Run only part K of N, counting from 1; see `merge`. Needs --seed")
        ->type_name("K/N");
}

void add_output(CLI::App& app, CampaignOutput& output) {
    app.add_option("--save-known", output.save_known_file,
                   "Save the known and the new failures as a file for --known")
        ->type_name("FILE");
    app.add_flag("--require-probes", output.is_requiring_probes,
                 "Fail if no run takes one of the rare branches in `list probes`");
    app.add_option("--out", output.out_folder, "Where each failure's scenario, picture and page go")
        ->type_name("DIR")
        ->capture_default_str();
    add_formats(app, output.formats);
    add_summary(app, output.formats);
}

}  // namespace

CLI::App* add_command(CLI::App& parent, FuzzCommand& command) {
    CLI::App& app = *parent.add_subcommand("fuzz", "Generate runs, and save each kind of failure");
    app.add_option("SCENARIO", command.model_file,
                   "Keep its config and geometry, but not its entities or steps")
        ->type_name("");
    add_number(app, "--runs", command.runs, 1, number_max, "Stop after this many runs");
    add_duration(app, "--time", command.time, "Stop after this long; without --runs, 10s");
    add_jobs(app, command.jobs);
    add_shard(app, command.shard);
    app.add_option(
           "--strategy", command.strategy,
           fmt::format("How runs are chosen: {}", fmt::join(scenarios::strategy_names, ", ")))
        ->type_name("NAME")
        ->check(one_of(scenarios::strategy_names))
        ->capture_default_str();
    add_faults(app, command.overrides);
    app.add_flag("--stop-at-first", command.is_stopping_at_first, "Stop at the first new failure");
    app.add_option("--known", command.known_files,
                   "Count, but pass, the failures that --save-known listed there;\nfindings/known "
                   "has those of stock. Repeatable")
        ->type_name("FILE")
        ->allow_extra_args(false);
    CLI::Option* const states = app.add_option("--states", command.states_file,
                                               "Also draw the state machines, summed over all runs")
                                    ->type_name("FILE");
    app.add_option("--machine", command.machine, "The one state machine that --states draws")
        ->type_name("NAME")
        ->needs(states);
    add_output(app, command.output);
    add_overrides(app, command.overrides, "Decides every run; by default a fresh one");
    return app.footer(R"(Ctrl-C ends the campaign and keeps what it has found.

Examples:
  ghostsim fuzz --seed 1 --time 1s
  ghostsim fuzz --seed 1 --runs 100 --faults crash,partition --junit fuzz.xml
  ghostsim fuzz border_crossing --seed 1 --runs 100 --out failures
  ghostsim fuzz --profile stock --seed 1 --stop-at-first  # exits 1
  ghostsim fuzz --profile stock --seed 1 --runs 20 --known findings/known)");
}

CLI::App* add_command(CLI::App& parent, MergeCommand& command) {
    CLI::App& app = *parent.add_subcommand("merge", "Join the shards of a campaign");
    app.add_option("RESULT", command.files, "What each `fuzz --shard K/N --json` printed")
        ->type_name("")
        ->required();
    add_jobs(app, command.jobs);
    add_output(app, command.output);
    return app.footer(R"(Examples:
  ghostsim fuzz --seed 7 --runs 100 --shard 1/2 --json > shard-1.json
  ghostsim fuzz --seed 7 --runs 100 --shard 2/2 --json > shard-2.json
  ghostsim merge shard-*.json --junit fuzz.xml)");
}

CLI::App* add_command(CLI::App& parent, MutantsCommand& command) {
    constexpr std::uint64_t seeds_max = 200;
    CLI::App& app =
        *parent.add_subcommand("mutants", "Report what catches each mutant, and how fast");
    std::vector<std::string> strategies(scenarios::strategy_names.begin(),
                                        scenarios::strategy_names.end());
    strategies.emplace_back("all");
    app.add_option("--strategy", command.strategies,
                   fmt::format("A column of the table: {};\nby default mix. Repeatable",
                               fmt::join(strategies, ", ")))
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->check(one_of(strategies));
    add_faults(app, command.overrides);
    add_number(app, "--seeds", command.seeds, 1, seeds_max,
               "Campaigns for each mutant and strategy; by default 5");
    add_number(app, "--runs", command.runs, 1, number_max,
               "Give a campaign up after this many runs; by default 100000");
    add_number(app, "--shrink", command.shrunk_seeds, 0, seeds_max,
               "Shrink the failures of this many seeds; by default 1");
    add_jobs(app, command.jobs);
    app.add_option("--out", command.out_folder, "Save the shrunk scenarios there")
        ->type_name("DIR");
    add_formats(app, command.formats);
    add_overrides(app, command.overrides, "The first of the seeds; by default 1");
    app.get_option("--mutant")->description("Try only this one; see `list mutants`. Repeatable");
    app.get_option("--profile")->description("Only repaired: one rule is off at a time");
    return app.footer(R"(Without --mutant it tries them all, which takes minutes.
Ctrl-C prints the table so far.

Examples:
  ghostsim mutants --mutant MUT-4 --mutant FIX-1 --seeds 3 --shrink 0
  ghostsim mutants --mutant MUT-19 --strategy all --seeds 1 --out caught)");
}

CLI::App* add_command(CLI::App& parent, ExploreCommand& command) {
    constexpr std::uint64_t bound_max = 1000;
    CLI::App& app = *parent.add_subcommand("explore", "Try every interleaving in a small world");
    app.add_option("SCENARIO", command.file, "The world, and the steps to take first")
        ->type_name("")
        ->required();
    add_number(app, "--actions", command.actions, 0, bound_max,
               "Add up to N offloads, calls and so on to the steps; by default 3");
    add_number(app, "--timeouts", command.timeouts, 0, bound_max,
               "The most ticks and resends on any one path; by default 12");
    add_jobs(app, command.jobs);
    add_size(app, "--memory", command.bytes,
             "Give up at this much, such as 4GB; by default half the machine's");
    add_duration(app, "--time", command.time, "Give up after this long, such as 10min");
    app.add_flag("--no-symmetry", command.has_no_symmetry,
                 "Try CellApps that are alike one by one");
    app.add_flag("--no-partial-order", command.has_no_partial_order,
                 "Try deliveries that commute in every order");
    app.add_option("--out", command.out_folder, "Where a failure's scenario, picture and page go")
        ->type_name("DIR")
        ->capture_default_str();
    add_formats(app, command.formats);
    add_summary(app, command.formats);
    add_overrides(app, command.overrides, "Breaks ties in the steps that need the clock");
    return app.footer(
        R"(Automatic placement, walks and script timers need the clock. With any of them,
the steps up to the last wait, until or settle run in one order only.
Each further action multiplies the work, so start with few.
Ctrl-C ends the search and says how far it was complete.

Examples:
  ghostsim explore three_apps --actions 3 --memory 1GB --time 10min
  ghostsim explore three_apps --actions 2 --profile stock  # exits 1)");
}

}  // namespace ghostsim::cli
