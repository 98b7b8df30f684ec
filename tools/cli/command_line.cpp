#include <algorithm>
#include <functional>
#include <sstream>
#include <tuple>

#include <ghostsim/tools/cli/command_flags.hpp>
#include <ghostsim/tools/cli/command_line.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/tools/cli/usage_error.hpp>

namespace ghostsim::cli {
namespace {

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

/// Last first, as CLI11 takes them. `help run` stands for `run --help`.
std::vector<std::string> reversed_arguments(int argc, char** argv) {
    std::vector<std::string> arguments(argv + 1, argv + argc);
    if (!arguments.empty() && arguments.front() == "help") {
        arguments.erase(arguments.begin());
        arguments.emplace_back("--help");
    }
    std::ranges::reverse(arguments);
    return arguments;
}

}  // namespace

ExitStatus parse_and_execute(int argc, char** argv) {
    CLI::App app("Replays, fuzzes and draws entity migration between game servers.", "ghostsim");
    app.set_version_flag("--version", "ghostsim " GHOSTSIM_VERSION);
    app.require_subcommand(0, 1);
    app.footer(R"(Each command has its own --help. Where one takes a scenario, it takes a file or
a name from `list scenarios`.
Exit status: 0 pass, 1 fail, 2 bad input or usage, 3 inconclusive,
70 a bug in ghostsim.

Examples:
  ghostsim run border_crossing
  ghostsim new my_race.json
  ghostsim render my_race.json -o race.svg
  ghostsim fuzz --profile stock --seed 1 --stop-at-first  # exits 1
  ghostsim check --help)");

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
                        RenderCommand{},
                        CheckCommand{},
                        ListCommand{},
                        SchemaCommand{}};
    std::apply([&](auto&... command) { (offer(command), ...); }, commands);
    refuse_empty_values(app);

    try {
        app.parse(reversed_arguments(argc, argv));
    } catch (const CLI::Success& request) {
        std::ostringstream answer;
        app.exit(request, answer);
        print_result(answer.str());
        return ExitStatus::pass;
    } catch (const CLI::ParseError& error) {
        throw InputError(explain_usage_error(app, error));
    }
    return chosen();
}

}  // namespace ghostsim::cli
