#include <sstream>

#include <ghostsim/scenarios/fuzz/fault_kinds.hpp>
#include <ghostsim/scenarios/fuzz/search.hpp>
#include <ghostsim/scenarios/report/listing.hpp>
#include <ghostsim/tools/cli/command_line.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/flags.hpp>
#include <ghostsim/tools/cli/trace_flags.hpp>

namespace ghostsim::cli {
namespace {

CLI::App* add_command(CLI::App& parent, RunCommand& command) {
    CLI::App& app = *parent.add_subcommand("run", "Replay scenarios and check every property");
    app.add_option("SCENARIO", command.paths,
                   "Files, folders of .json files, or names from `list scenarios`")
        ->type_name("")
        ->required();
    app.add_option("--trace", command.trace_file, "Keep the trace of one scenario")
        ->type_name("FILE");
    add_formats(app, command.formats);
    add_overrides(app, command.overrides, "Decides the network's luck");
    return app.footer(R"(Examples:
  ghostsim run border_crossing --set network.drop=0.3
  ghostsim run basics my_scenarios --junit results.xml
  ghostsim run mine.json --mutant MUT-4 --trace mine.jsonl)");
}

std::vector<std::string> strategy_choices() {
    return {scenarios::strategy_names.begin(), scenarios::strategy_names.end()};
}

void add_faults(CLI::App& app, scenarios::Overrides& overrides) {
    const std::vector<std::string> kinds(scenarios::fault_kind_names.begin(),
                                         scenarios::fault_kind_names.end());
    app.add_option("--faults", overrides.faults, "Only these kinds, such as network,crash")
        ->type_name("KINDS")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->check(CLI::IsMember(kinds));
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
    app.add_option_function<std::string>("--shard", parse,
                                         "Only part K of N, from 1; see `merge`. Needs --seed")
        ->type_name("K/N");
}

void add_output(CLI::App& app, CampaignOutput& output) {
    app.add_option("--save-known", output.save_known_file, "List what was known and what was found")
        ->type_name("FILE");
    app.add_flag("--require-probes", output.is_requiring_probes,
                 "Fail if a probe is never reached");
    app.add_option("--out", output.out_folder, "Where reproducers go")
        ->type_name("DIR")
        ->capture_default_str();
    add_formats(app, output.formats);
    add_summary(app, output.formats);
}

CLI::App* add_command(CLI::App& parent, FuzzCommand& command) {
    CLI::App& app = *parent.add_subcommand("fuzz", "Generate runs, and save each kind of failure");
    app.add_option("SCENARIO", command.model_file, "Keep its config and geometry; vary the rest")
        ->type_name("");
    add_number(app, "--runs", command.runs, 1, number_max, "Stop after this many runs");
    add_duration(app, "--time", command.time, "Stop after this long; without --runs, 10s");
    add_number(app, "--jobs", command.jobs, 1, jobs_max, "Threads; by default one for each core");
    add_shard(app, command.shard);
    app.add_option("--strategy", command.strategy, "How runs are chosen")
        ->type_name("NAME")
        ->check(CLI::IsMember(strategy_choices()))
        ->capture_default_str();
    add_faults(app, command.overrides);
    app.add_flag("--stop-at-first", command.is_stopping_at_first, "Stop at the first new failure");
    app.add_option("--known", command.known_files,
                   "Count, but pass, the failures listed there. Repeatable")
        ->type_name("FILE")
        ->allow_extra_args(false);
    CLI::Option* const states = app.add_option("--states", command.states_file,
                                               "Draw the state machines, summed over all runs")
                                    ->type_name("FILE");
    app.add_option("--machine", command.machine, "The one machine that --states draws")
        ->type_name("NAME")
        ->needs(states);
    add_output(app, command.output);
    add_overrides(app, command.overrides, "Decides every run; by default a fresh one");
    return app.footer(R"(Ctrl-C ends the campaign and keeps what it has found.

Examples:
  ghostsim fuzz --time 60s
  ghostsim fuzz --faults crash,partition
  ghostsim fuzz --profile stock --runs 5000 --seed 1
  ghostsim fuzz --profile stock --known findings/known
  ghostsim fuzz --config res/server/bw.xml
  ghostsim fuzz --seed 7 --runs 1000000 --shard 1/4 --json > shard-1.json
  ghostsim fuzz my_world.json --out failures --junit fuzz.xml --summary fuzz.md)");
}

CLI::App* add_command(CLI::App& parent, MergeCommand& command) {
    CLI::App& app = *parent.add_subcommand("merge", "Join the shards of a campaign");
    app.add_option("RESULT", command.files, "What each `fuzz --shard K/N --json` printed")
        ->type_name("")
        ->required();
    add_number(app, "--jobs", command.jobs, 1, jobs_max, "Threads; by default one for each core");
    add_output(app, command.output);
    return app.footer(R"(Examples:
  ghostsim fuzz --seed 7 --runs 1000000 --shard 1/2 --json > shard-1.json
  ghostsim fuzz --seed 7 --runs 1000000 --shard 2/2 --json > shard-2.json
  ghostsim merge shard-*.json --out failures --junit fuzz.xml)");
}

CLI::App* add_command(CLI::App& parent, MutantsCommand& command) {
    constexpr std::uint64_t seeds_max = 200;
    CLI::App& app =
        *parent.add_subcommand("mutants", "Report what catches each mutant, and how fast");
    std::vector<std::string> strategies = strategy_choices();
    strategies.emplace_back("all");
    app.add_option("--strategy", command.strategies,
                   "A column of the table; by default mix. Repeatable")
        ->type_name("NAME")
        ->allow_extra_args(false)
        ->check(CLI::IsMember(strategies));
    add_faults(app, command.overrides);
    add_number(app, "--seeds", command.seeds, 1, seeds_max,
               "Hunts for each mutant and strategy; by default 5");
    add_number(app, "--runs", command.runs, 1, number_max,
               "The budget of each hunt; by default 100000");
    add_number(app, "--shrink", command.shrunk_seeds, 0, seeds_max,
               "Shrink the finds of this many seeds; by default 1");
    add_number(app, "--jobs", command.jobs, 1, jobs_max, "Threads; by default one for each core");
    app.add_option("--out", command.out_folder, "Keep the shrunk reproducers there")
        ->type_name("DIR");
    add_formats(app, command.formats);
    add_overrides(app, command.overrides, "The first of the seeds; by default 1");
    app.get_option("--mutant")->description("Try only this one; see `list mutants`. Repeatable");
    app.get_option("--profile")->description("Only repaired: one rule is off at a time");
    return app.footer(R"(Ctrl-C prints the table so far.

Examples:
  ghostsim mutants
  ghostsim mutants --mutant MUT-4 --mutant FIX-2 --strategy all --seeds 9
  ghostsim mutants --seeds 1 --shrink 0 --junit mutants.xml)");
}

CLI::App* add_command(CLI::App& parent, ExploreCommand& command) {
    constexpr std::uint64_t bound_max = 1000;
    CLI::App& app = *parent.add_subcommand("explore", "Try every interleaving in a small world");
    app.add_option("SCENARIO", command.file, "The world, and the steps to take first")
        ->type_name("")
        ->required();
    add_number(app, "--actions", command.actions, 0, bound_max,
               "Further actions after the scenario's steps; by default 3");
    add_number(app, "--timeouts", command.timeouts, 0, bound_max,
               "Ticks and resends on any one path; by default 12");
    add_number(app, "--jobs", command.jobs, 1, jobs_max, "Threads; by default one for each core");
    add_size(app, "--memory", command.bytes, "Give up at this much; by default half of all");
    add_duration(app, "--time", command.time, "Give up after this long");
    app.add_flag("--no-symmetry", command.has_no_symmetry,
                 "Try CellApps that are alike one by one");
    app.add_flag("--no-partial-order", command.has_no_partial_order,
                 "Try deliveries that commute in every order");
    app.add_option("--out", command.out_folder, "Where a counterexample goes")
        ->type_name("DIR")
        ->capture_default_str();
    add_formats(app, command.formats);
    add_summary(app, command.formats);
    add_overrides(app, command.overrides, "Breaks ties in the steps that need the clock");
    return app.footer(R"(Ctrl-C ends the search and says how far it was complete.

Examples:
  ghostsim explore three_apps --actions 4
  ghostsim explore three_apps --profile stock --actions 5
  ghostsim explore my_race.json --actions 0 --memory 4GB --time 10min)");
}

CLI::App* add_command(CLI::App& parent, ShrinkCommand& command) {
    CLI::App& app = *parent.add_subcommand("shrink", "Make a failing scenario small");
    app.add_option("SCENARIO", command.input_file, "A scenario that violates a property")
        ->type_name("")
        ->required();
    app.add_option("-o,--output", command.output_file, "The small scenario")
        ->type_name("FILE")
        ->required();
    add_number(app, "--effort", command.effort_millions, 1, 1'000'000,
               "Stop after this many million packets, messages and steps; by default 20");
    app.add_flag("--json", command.is_json, "Print the result as JSON");
    add_overrides(app, command.overrides, "Decides the network's luck");
    return app.footer(R"(The overrides are written into the result.

Examples:
  ghostsim shrink mine.json -o small.json
  ghostsim shrink border_crossing --mutant MUT-7 -o small.json)");
}

CLI::App* add_command(CLI::App& parent, CompareCommand& command) {
    constexpr std::uint64_t seeds_max = 1'000'000;
    CLI::App& app =
        command.is_sweep
            ? *parent.add_subcommand("sweep", "Run one workload across the values of some settings")
            : *parent.add_subcommand("compare", "Run one workload across protocols and profiles");
    app.add_option("SCENARIO", command.file, "The workload and its faults")
        ->type_name("")
        ->required();
    const auto add_list = [&app](const char* flag, auto& names, const char* type,
                                 const std::string& help) {
        return app.add_option(flag, names, help + ". Repeatable")
            ->type_name(type)
            ->allow_extra_args(false);
    };
    if (command.is_sweep) {
        add_list("--vary", command.axes, "KEY=V1,V2", "A key as for --set, and its values")
            ->required();
    }
    const std::string usual = command.is_sweep ? "; by default the file's" : "; by default all";
    add_list("--protocol", command.protocols, "NAME", "See `list protocols`" + usual);
    add_list("--profile", command.profiles, "NAME", "stock or repaired" + usual);
    add_number(app, "--seeds", command.seeds, 1, seeds_max, "Runs of each variant; by default 10");
    add_number(app, "--seed", command.overrides.seed, 0, number_max,
               "The first of the seeds; by default the file's");
    add_list("--set", command.overrides.settings, "KEY=VALUE", "Such as network.drop=0.1");
    add_config(app, command.overrides, &command.axes);
    add_list("--mutant", command.overrides.mutants, "ID",
             "Turn a rule off where a protocol has it");
    add_list("--metric", command.metrics, "NAME", "A metric or a property to show");
    add_number(app, "--jobs", command.jobs, 1, jobs_max, "Threads; by default one for each core");
    app.add_flag("--json", command.is_json, "Print the result as JSON");
    app.add_option("--csv", command.csv_file, "Also write it as CSV")->type_name("FILE");
    app.add_option("--chart", command.chart_file, "Also draw it, as .svg")->type_name("FILE");
    return app.footer(command.is_sweep ? R"(Examples:
  ghostsim sweep mine.json --vary network.drop=0,0.05,0.2 --seeds 20 --chart loss.svg
  ghostsim sweep mine.json --vary config.ghostDistance=100,150 --metric bytes)"
                                       : R"(Examples:
  ghostsim compare border_crossing --set network.drop=0.1
  ghostsim compare mine.json --protocol bigworld --protocol handoff --seeds 50 --csv costs.csv)");
}

CLI::App* add_command(CLI::App& parent, ListCommand& command) {
    CLI::App& app = *parent.add_subcommand("list", "List what scenarios and flags can name");
    app.add_option("WHAT", command.topic)
        ->type_name("")
        ->required()
        ->check(CLI::IsMember(report::list_topics()));
    app.add_option("--protocol", command.protocol, "Whose promises, mutants, probes or options")
        ->type_name("NAME");
    app.add_flag("--json", command.is_json, "Print the list as JSON");
    return app.footer(R"(Examples:
  ghostsim list mutants
  ghostsim list options --json)");
}

CLI::App* add_command(CLI::App& parent, NewCommand& command) {
    CLI::App& app = *parent.add_subcommand("new", "Write a scenario to start from");
    app.add_option("FILE,-o,--output", command.file, "A new file; by default standard output")
        ->type_name("FILE");
    CLI::Option* const protocol =
        app.add_option("--protocol", command.protocol, "See `list protocols`")->type_name("NAME");
    app.add_option("--from", command.bundled_name, "Copy a bundled one; see `list scenarios`")
        ->type_name("NAME")
        ->excludes(protocol);
    return app.footer(
        R"(Beside the file goes scenario.schema.json, for editors. Nothing is overwritten.

Examples:
  ghostsim new my_race.json
  ghostsim new my_race.json --protocol kbengine
  ghostsim new my_race.json --from set_real_overtakes)");
}

CLI::App* add_command(CLI::App& parent, SchemaCommand& command) {
    CLI::App& app = *parent.add_subcommand("schema", "Print the JSON Schema of scenario files");
    app.add_option("-o,--output", command.file, "Write it there instead")->type_name("FILE");
    return app.footer(R"(Examples:
  ghostsim schema -o scenario.schema.json)");
}

/// CLI11 would take an empty value, as from an unset shell variable, for no option at all.
void refuse_empty_values(CLI::App& app) {
    for (CLI::App* const command : app.get_subcommands({})) {
        for (CLI::Option* const option : command->get_options()) {
            option->check([](const std::string& value) -> std::string {
                return value.empty() ? "the value is empty" : "";
            });
        }
    }
}

}  // namespace

ExitStatus parse_and_execute(int argc, char** argv) {
    CLI::App app("Replays, fuzzes and draws entity migration between game servers.", "ghostsim");
    app.set_version_flag("--version", "ghostsim " GHOSTSIM_VERSION);
    app.require_subcommand(0, 1);
    app.footer(R"(Examples:
  ghostsim run border_crossing
  ghostsim new my_race.json
  ghostsim fuzz --profile stock --time 10s
  ghostsim render set_real_overtakes -o race.svg
  ghostsim fuzz --help

Exit status: 0 pass, 1 fail, 2 bad input or usage, 3 inconclusive, 70 a bug in ghostsim.)");

    std::function<ExitStatus()> chosen = [&] {
        std::cerr << app.help();
        return ExitStatus::bad_input;
    };
    const auto offer = [&](auto& command) {
        add_command(app, command)->callback([&] { chosen = [&] { return execute(command); }; });
    };
    std::tuple commands{RunCommand{},
                        NewCommand{.program = argv[0]},
                        FuzzCommand{.output = {.program = argv[0]}},
                        MergeCommand{.output = {.program = argv[0]}},
                        ExploreCommand{.program = argv[0]},
                        ShrinkCommand{.program = argv[0]},
                        MutantsCommand{},
                        CompareCommand{},
                        CompareCommand{.is_sweep = true},
                        ListCommand{},
                        SchemaCommand{}};
    std::apply([&](auto&... command) { (offer(command), ...); }, commands);
    offer_trace_commands(app, chosen);
    refuse_empty_values(app);

    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        std::ostringstream answer;
        app.exit(request, answer);
        print_result(answer.str());
        return ExitStatus::pass;
    } catch (const CLI::ParseError& error) {
        throw InputError(fmt::format("{}\nAdd --help to see the usage.", error.what()));
    }
    return chosen();
}

}  // namespace ghostsim::cli
