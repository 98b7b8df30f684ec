#include <ghostsim/scenarios/report/listing.hpp>
#include <ghostsim/tools/cli/command_flags.hpp>
#include <ghostsim/tools/cli/flags.hpp>

namespace ghostsim::cli {

CLI::App* add_command(CLI::App& parent, RunCommand& command) {
    CLI::App& app = *parent.add_subcommand("run", "Replay scenarios and check every property");
    app.add_option("SCENARIO", command.paths,
                   "Files, folders of .json files, or names from `list scenarios`")
        ->type_name("")
        ->required();
    app.add_option("--trace", command.trace_file,
                   "Save the facts of one scenario, for `render` and `check`")
        ->type_name("FILE");
    add_formats(app, command.formats);
    add_overrides(app, command.overrides, "Decides the network's luck");
    return app.footer(R"(Examples:
  ghostsim run border_crossing --set network.drop=0.3
  ghostsim run border_crossing --mutant MUT-19 --trace broken.jsonl  # exits 1
  ghostsim run basics --junit results.xml)");
}

CLI::App* add_command(CLI::App& parent, NewCommand& command) {
    CLI::App& app = *parent.add_subcommand("new", "Write a scenario to start from");
    CLI::Option* const file =
        app.add_option("FILE", command.file, "A new file; by default standard output")
            ->type_name("");
    app.add_option("-o,--output", command.file, "The same as FILE")
        ->type_name("FILE")
        ->excludes(file);
    CLI::Option* const protocol = app.add_option("--protocol", command.protocol,
                                                 "The design that it runs; see `list protocols`")
                                      ->type_name("NAME");
    app.add_option("--from", command.bundled_name,
                   "Copy a bundled scenario instead; see `list scenarios`")
        ->type_name("NAME")
        ->excludes(protocol);
    return app.footer(
        R"(Beside the file goes scenario.schema.json, for editors. Nothing is overwritten.

Examples:
  ghostsim new my_race.json
  ghostsim new my_teleport.json --protocol kbengine
  ghostsim new my_copy.json --from set_real_overtakes)");
}

CLI::App* add_command(CLI::App& parent, ShrinkCommand& command) {
    CLI::App& app = *parent.add_subcommand("shrink", "Make a failing scenario small");
    app.add_option("SCENARIO", command.input_file, "A scenario that violates a property")
        ->type_name("")
        ->required();
    app.add_option("-o,--output", command.output_file, "Where the small scenario goes")
        ->type_name("FILE")
        ->required();
    add_number(app, "--effort", command.effort_millions, 1, 1'000'000,
               "Stop after N million packets, messages and steps; by default 20");
    app.add_flag("--json", command.is_json, "Print the result as JSON");
    add_overrides(app, command.overrides, "Decides the network's luck");
    return app.footer(
        R"(The overrides are written into the result. Ctrl-C saves the smallest so far.

Examples:
  ghostsim shrink border_crossing --mutant MUT-7 -o small.json
  ghostsim run small.json  # exits 1)");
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
        add_list("--vary", command.axes, "KEY=V1,V2",
                 "A key as for --set, and the values to try. Several keys\nare tried in every "
                 "combination")
            ->required();
    }
    const std::string usual = command.is_sweep ? "; by default the file's" : "; by default all";
    add_list("--protocol", command.protocols, "NAME", "A design from `list protocols`" + usual);
    add_list("--profile", command.profiles, "NAME", "stock or repaired" + usual);
    add_number(app, "--seeds", command.seeds, 1, seeds_max, "Runs for each column; by default 10");
    add_number(app, "--seed", command.overrides.seed, 0, number_max,
               "The first of the seeds; by default the file's");
    add_set(app, command.overrides);
    add_config(app, command.overrides, &command.axes);
    add_list("--mutant", command.overrides.mutants, "ID",
             "Turn a rule off where a protocol has it");
    add_list("--metric", command.metrics, "NAME",
             "A row to show in place of the usual ones: violations, or one\nof `list metrics` or "
             "`list properties`");
    add_jobs(app, command.jobs);
    app.add_flag("--json", command.is_json, "Print the result as JSON");
    app.add_option("--csv", command.csv_file, "Also write the result as CSV")->type_name("FILE");
    app.add_option("--chart", command.chart_file, "Also draw the result as bar charts, in a .svg")
        ->type_name("FILE");
    return app.footer(std::string("The exit status is 0 even if a property is violated.\n\n") +
                      (command.is_sweep ? R"(Examples:
  ghostsim sweep border_crossing --vary network.drop=0,0.1,0.3 --chart loss.svg
  ghostsim sweep border_crossing --vary config.ghostDistance=50,500
  ghostsim sweep tour --vary config.cellAppTimeout=3s,1s --metric deaths)"
                                        : R"(Examples:
  ghostsim compare slow_answer --seeds 3
  ghostsim compare border_crossing --protocol bigworld --protocol handoff
  ghostsim compare border_crossing --set network.drop=0.2 --csv costs.csv)"));
}

CLI::App* add_command(CLI::App& parent, ListCommand& command) {
    CLI::App& app = *parent.add_subcommand("list", "List what scenarios and flags can name");
    app.add_option("WHAT", command.topic, fmt::format("{}", fmt::join(report::list_topics(), "\n")))
        ->type_name("")
        ->required()
        ->check(one_of(report::list_topics()));
    app.add_option("--protocol", command.protocol,
                   "Whose promises, mutants, probes or options to list")
        ->type_name("NAME");
    app.add_flag("--json", command.is_json, "Print the list as JSON");
    return app.footer(R"(Examples:
  ghostsim list scenarios
  ghostsim list mutants --protocol epoch
  ghostsim list options --json)");
}

CLI::App* add_command(CLI::App& parent, SchemaCommand& command) {
    CLI::App& app = *parent.add_subcommand("schema", "Print the JSON Schema of scenario files");
    app.add_option("-o,--output", command.file, "Write it to this file instead")->type_name("FILE");
    return app.footer(R"(Examples:
  ghostsim schema -o scenario.schema.json)");
}

}  // namespace ghostsim::cli
