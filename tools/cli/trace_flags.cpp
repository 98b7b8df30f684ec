#include <memory>

#include <ghostsim/tools/cli/flags.hpp>
#include <ghostsim/tools/cli/trace_commands.hpp>
#include <ghostsim/tools/cli/trace_flags.hpp>

namespace ghostsim::cli {
namespace {

void add_max_skew(CLI::App& app, std::optional<Duration>& max_skew) {
    add_duration(app, "--max-skew", max_skew,
                 "The most that the nodes' clocks differ, which lets timestamps count");
}

CLI::App* add_command(CLI::App& parent, CheckCommand& command) {
    CLI::App& app =
        *parent.add_subcommand("check", "Run the checkers on a trace, or on an engine's logs");
    app.add_option("TRACE", command.paths,
                   "JSON Lines: one file for all processes or one for each, a folder, or -")
        ->type_name("")
        ->required();
    add_max_skew(app, command.max_skew);
    app.add_option("--protocol", command.protocol, "Waive what this design does not promise")
        ->type_name("NAME");
    add_formats(app, command.formats);
    return app.footer(R"(Examples:
  ghostsim check cellapp1.jsonl cellapp2.jsonl baseapp.jsonl
  ghostsim check logs --max-skew 50ms --junit check.xml
  zcat cluster.jsonl.gz | ghostsim check - --json)");
}

CLI::App* add_command(CLI::App& parent, RenderCommand& command) {
    CLI::App& app = *parent.add_subcommand("render", "Draw a trace, or the run of a scenario");
    app.add_option("TRACE_OR_SCENARIO", command.input_files,
                   "A trace, a scenario, or the logs of one run. The states view sums runs")
        ->type_name("")
        ->required();
    traces::RenderOptions& options = command.options;
    app.add_option("-o,--output", command.output_file,
                   "The picture: .svg, .png, .dot, .mmd, .txt, .json (Perfetto) or .html")
        ->type_name("FILE")
        ->required();
    const auto set_format = [&options](const std::string& extension) {
        options.format = traces::format_with_extension(extension);
    };
    app.add_option_function<std::string>("--format", set_format,
                                         "In place of the extension, as for /dev/stdout")
        ->type_name("EXTENSION");
    const std::vector<std::string> views(traces::view_names.begin(), traces::view_names.end());
    const auto set_view = [&options, views](const std::string& name) {
        options.view = static_cast<traces::View>(std::ranges::find(views, name) - views.begin());
    };
    app.add_option_function<std::string>(
           "--view", set_view, "Messages between nodes (the default), state machines, or the cells")
        ->type_name("VIEW")
        ->check(CLI::IsMember(views));
    app.add_flag("--all", options.draws_everything, "Also draw what did not lead to the violation");
    const auto add_filter = [&app](const char* flag, auto& names, const char* description) {
        app.add_option(flag, names, description)->type_name("NAME")->allow_extra_args(false);
    };
    add_filter("--entity", options.entities, "Draw only what concerns this entity; repeatable");
    add_filter("--node", options.nodes, "Draw only this node; repeatable");
    add_filter("--message", options.messages, "Draw only messages of this kind; repeatable");
    add_duration(app, "--from", options.from, "Draw nothing before this simulated time");
    add_duration(app, "--until", options.until, "Draw nothing after this simulated time");
    add_duration(app, "--at", options.at, "The moment that the map shows");
    app.add_option("--machine", options.machine, "The one machine that the states view shows")
        ->type_name("NAME");
    add_max_skew(app, command.max_skew);
    add_overrides(app, command.overrides, "Decides the network's luck");
    return app.footer(R"(Examples:
  ghostsim render set_real_overtakes -o race.svg
  ghostsim render mine.jsonl --view states --entity hero -o states.png
  ghostsim render mine.jsonl --node A --node B --format txt -o /dev/stdout
  ghostsim render cellapp1.jsonl cellapp2.jsonl -o logs.html
  ghostsim render mine.jsonl --from 8s --until 8.5s -o detail.svg)");
}

template <class Command>
void offer_command(CLI::App& app, std::function<ExitStatus()>& chosen) {
    const auto command = std::make_shared<Command>();
    add_command(app, *command)->callback([&chosen, command] {
        chosen = [command] { return execute(*command); };
    });
}

}  // namespace

void offer_trace_commands(CLI::App& app, std::function<ExitStatus()>& chosen) {
    offer_command<RenderCommand>(app, chosen);
    offer_command<CheckCommand>(app, chosen);
}

}  // namespace ghostsim::cli
