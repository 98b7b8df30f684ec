#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <exception>
#include <limits>
#include <new>
#include <span>
#include <sstream>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <ghostsim/scenarios/fuzz/search.hpp>
#include <ghostsim/scenarios/report/listing.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>

namespace ghostsim::cli {
namespace {

constexpr std::uint64_t jobs_max = 1024;
constexpr std::uint64_t number_max = std::numeric_limits<std::uint64_t>::max();

// CLI11's own conversion would read "010" as 8, and "-1" as the greatest number.
CLI::Option* add_number(CLI::App& app, const std::string& flag, std::optional<std::uint64_t>& value,
                        std::uint64_t least, std::uint64_t most, const std::string& help) {
    const auto parse = [flag, &value, least, most](const std::string& text) {
        std::uint64_t number = 0;
        const char* const last = text.data() + text.size();
        const auto [end, error] = std::from_chars(text.data(), last, number);
        if (error != std::errc() || end != last || number < least || number > most) {
            throw CLI::ValidationError(
                flag, fmt::format("\"{}\" is not a whole number from {} to {}", text, least, most));
        }
        value = number;
    };
    return app.add_option_function<std::string>(flag, parse, help)->type_name("N");
}

using Unit = std::pair<std::string_view, double>;

std::optional<std::int64_t> parse_amount(const std::string& text, std::span<const Unit> units) {
    constexpr double amount_max = 1e15;
    double amount = -1;
    const char* const last = text.data() + text.size();
    const char* const end = std::from_chars(text.data(), last, amount).ptr;
    const auto unit = std::ranges::find(units, std::string_view(end, last), &Unit::first);
    if (unit != units.end() && amount >= 0 && amount * unit->second <= amount_max) {
        return std::llround(amount * unit->second);
    }
    return std::nullopt;
}

Duration parse_duration(const std::string& flag, const std::string& text) {
    constexpr auto units = std::to_array<Unit>(
        {{"us", 1}, {"ms", 1e3}, {"s", 1e6}, {"m", 60e6}, {"min", 60e6}, {"h", 3600e6}});
    if (const std::optional<std::int64_t> microseconds = parse_amount(text, units)) {
        return Duration{*microseconds};
    }
    throw CLI::ValidationError(
        flag,
        fmt::format("\"{}\" is not a duration with a unit, such as 250ms, 30s, 15min or 2h", text));
}

void add_duration(CLI::App& app, const std::string& flag, std::optional<Duration>& value,
                  const std::string& help) {
    const auto parse = [flag, &value](const std::string& text) {
        value = parse_duration(flag, text);
    };
    app.add_option_function<std::string>(flag, parse, help)->type_name("DURATION");
}

std::uint64_t parse_size(const std::string& flag, const std::string& text) {
    constexpr auto units =
        std::to_array<Unit>({{"KB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30}, {"TB", 0x1p40}});
    if (const std::optional<std::int64_t> bytes = parse_amount(text, units); bytes > 0) {
        return *bytes;
    }
    throw CLI::ValidationError(
        flag, fmt::format("\"{}\" is not a size with a unit, such as 500MB or 4GB", text));
}

void add_size(CLI::App& app, const std::string& flag, std::optional<std::uint64_t>& value,
              const std::string& help) {
    const auto parse = [flag, &value](const std::string& text) { value = parse_size(flag, text); };
    app.add_option_function<std::string>(flag, parse, help)->type_name("SIZE");
}

void add_overrides(CLI::App& app, scenarios::Overrides& overrides, const std::string& seed_help) {
    const std::string group = "Overriding the scenario";
    add_number(app, "--seed", overrides.seed, 0, number_max, seed_help)->group(group);
    app.add_option("--protocol", overrides.protocol, "See `list protocols`")
        ->type_name("NAME")
        ->group(group);
    app.add_option("--profile", overrides.profile, "repaired, or stock with the original defects")
        ->type_name("NAME")
        ->group(group);
    app.add_option("--mutant", overrides.mutants, "Turn a rule off; see `list mutants`. Repeatable")
        ->type_name("ID")
        ->allow_extra_args(false)
        ->group(group);
    app.add_option("--set", overrides.settings, "Such as network.drop=0.1. Repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false)
        ->group(group);
}

void add_formats(CLI::App& app, ResultFormats& formats) {
    app.add_flag("--json", formats.is_json, "Print the result as JSON");
    app.add_option("--junit", formats.junit_file, "Also write the result as JUnit XML")
        ->type_name("FILE");
}

CLI::App* add_command(CLI::App& parent, RunCommand& command) {
    CLI::App& app = *parent.add_subcommand("run", "Replay scenarios and check every property");
    app.add_option("SCENARIO", command.paths, "Files, or folders to search for .json files")
        ->type_name("")
        ->required();
    app.add_option("--trace", command.trace_file, "Keep the trace of one scenario")
        ->type_name("FILE");
    add_formats(app, command.formats);
    add_overrides(app, command.overrides, "Decides the network's luck");
    return app.footer(R"(Examples:
  ghostsim run scenarios/library/basics/border_crossing.json --set network.drop=0.3
  ghostsim run scenarios/library --junit results.xml
  ghostsim run mine.json --mutant MUT-4 --trace mine.jsonl)");
}

std::vector<std::string> strategy_choices() {
    return {scenarios::strategy_names.begin(), scenarios::strategy_names.end()};
}

CLI::App* add_command(CLI::App& parent, FuzzCommand& command) {
    CLI::App& app = *parent.add_subcommand("fuzz", "Generate runs, and save each kind of failure");
    app.add_option("SCENARIO", command.model_file, "Keep its config and geometry; vary the rest")
        ->type_name("");
    add_number(app, "--runs", command.runs, 1, number_max, "Stop after this many runs");
    add_duration(app, "--time", command.time, "Stop after this long; without --runs, 10s");
    add_number(app, "--jobs", command.jobs, 1, jobs_max, "Threads; by default one for each core");
    app.add_option("--strategy", command.strategy, "How runs are chosen")
        ->type_name("NAME")
        ->check(CLI::IsMember(strategy_choices()))
        ->capture_default_str();
    app.add_option("--out", command.out_folder, "Where reproducers go")
        ->type_name("DIR")
        ->capture_default_str();
    add_formats(app, command.formats);
    add_overrides(app, command.overrides, "Decides every run; by default a fresh one");
    return app.footer(R"(Ctrl-C ends the campaign and keeps what it has found.

Examples:
  ghostsim fuzz --time 60s
  ghostsim fuzz --profile stock --runs 5000 --seed 1
  ghostsim fuzz my_world.json --out failures --junit fuzz.xml)");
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
    add_overrides(app, command.overrides, "Breaks ties in the steps that need the clock");
    return app.footer(R"(Ctrl-C ends the search and says how far it was complete.

Examples:
  ghostsim explore scenarios/library/explore/three_apps.json --actions 4
  ghostsim explore scenarios/library/explore/three_apps.json --profile stock --actions 5
  ghostsim explore my_race.json --actions 0 --memory 4GB --time 10min)");
}

CLI::App* add_command(CLI::App& parent, RenderCommand& command) {
    CLI::App& app = *parent.add_subcommand("render", "Draw a trace, or the run of a scenario");
    app.add_option("TRACE_OR_SCENARIO", command.input_file, "A trace from `run`, or a scenario")
        ->type_name("")
        ->required();
    app.add_option("-o,--output", command.output_file, "The picture: .svg, .png or .dot")
        ->type_name("FILE")
        ->required();
    const auto set_view = [&command](const std::string& name) {
        command.options.view = name == "states" ? traces::View::states : traces::View::sequence;
    };
    app.add_option_function<std::string>(
           "--view", set_view, "Messages between nodes (the default), or the state machine walked")
        ->type_name("VIEW")
        ->check(CLI::IsMember({"sequence", "states"}));
    app.add_option("--entity", command.options.entity, "Draw only what concerns this entity")
        ->type_name("NAME");
    add_duration(app, "--from", command.options.from, "Draw nothing before this simulated time");
    add_duration(app, "--until", command.options.until, "Draw nothing after this simulated time");
    add_overrides(app, command.overrides, "Decides the network's luck");
    return app.footer(R"(Examples:
  ghostsim render scenarios/library/basics/set_real_overtakes.json -o race.svg
  ghostsim render mine.jsonl --view states --entity hero -o states.png
  ghostsim render mine.jsonl --from 8s --until 8.5s -o detail.svg)");
}

CLI::App* add_command(CLI::App& parent, ListCommand& command) {
    CLI::App& app = *parent.add_subcommand("list", "List what scenarios and flags can name");
    app.add_option("WHAT", command.topic)
        ->type_name("")
        ->required()
        ->check(CLI::IsMember(report::list_topics()));
    app.add_option("--protocol", command.protocol, "Whose mutants, probes or options")
        ->type_name("NAME");
    app.add_flag("--json", command.is_json, "Print the list as JSON");
    return app.footer(R"(Examples:
  ghostsim list mutants
  ghostsim list options --json)");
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

ExitStatus parse_and_execute(int argc, char** argv) {
    CLI::App app("Replays, fuzzes and draws entity migration between game servers.", "ghostsim");
    app.set_version_flag("--version", "ghostsim " GHOSTSIM_VERSION);
    app.require_subcommand(0, 1);
    app.footer(R"(Examples:
  ghostsim run scenarios/library/basics/border_crossing.json
  ghostsim fuzz --profile stock --time 10s
  ghostsim render scenarios/library/basics/set_real_overtakes.json -o race.svg
  ghostsim fuzz --help

Exit status: 0 pass, 1 fail, 2 bad input or usage, 3 inconclusive, 70 a bug in ghostsim.)");

    RunCommand run;
    FuzzCommand fuzz{.program = argv[0]};
    MutantsCommand mutants;
    ExploreCommand explore{.program = argv[0]};
    RenderCommand render;
    ListCommand list;
    const CLI::App* const run_app = add_command(app, run);
    const CLI::App* const fuzz_app = add_command(app, fuzz);
    const CLI::App* const mutants_app = add_command(app, mutants);
    const CLI::App* const explore_app = add_command(app, explore);
    const CLI::App* const render_app = add_command(app, render);
    const CLI::App* const list_app = add_command(app, list);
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

    if (run_app->parsed()) {
        return execute(run);
    }
    if (fuzz_app->parsed()) {
        return execute(fuzz);
    }
    if (mutants_app->parsed()) {
        return execute(mutants);
    }
    if (explore_app->parsed()) {
        return execute(explore);
    }
    if (render_app->parsed()) {
        return execute(render);
    }
    if (list_app->parsed()) {
        return execute(list);
    }
    std::cerr << app.help();
    return ExitStatus::bad_input;
}

ExitStatus execute_or_explain(int argc, char** argv) {
    try {
        return parse_and_execute(argc, argv);
    } catch (const InputError& error) {
        print_error(error.what());
        return ExitStatus::bad_input;
    } catch (const std::bad_alloc&) {
        print_error("out of memory");
        return ExitStatus::inconclusive;
    } catch (const std::exception& error) {
        print_error(fmt::format(
            "internal error: {}\nThis is a bug in ghostsim, not a finding about the protocol. "
            "Please report it, with the command and its input.",
            error.what()));
        return ExitStatus::own_bug;
    }
}

}  // namespace
}  // namespace ghostsim::cli

int main(int argc, char** argv) {
    return static_cast<int>(ghostsim::cli::execute_or_explain(argc, argv));
}
