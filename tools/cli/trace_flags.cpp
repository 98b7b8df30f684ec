#include <ghostsim/tools/cli/command_flags.hpp>
#include <ghostsim/tools/cli/flags.hpp>

namespace ghostsim::cli {
namespace {

void add_max_skew(CLI::App& app, std::optional<Duration>& max_skew) {
    add_duration(app, "--max-skew", max_skew,
                 "No two clocks in the logs differ by more, so timestamps count");
}

}  // namespace

CLI::App* add_command(CLI::App& parent, RenderCommand& command) {
    CLI::App& app = *parent.add_subcommand("render", "Draw a trace, or the run of a scenario");
    app.add_option("TRACE_OR_SCENARIO", command.input_files,
                   "A scenario, a trace, or the logs of one run.\n--view states also takes several "
                   "runs, and sums them")
        ->type_name("")
        ->required();
    traces::RenderOptions& options = command.options;
    app.add_option("-o,--output", command.output_file,
                   "The picture: .svg, .png, .dot, .mmd, .txt, .json (Perfetto)\nor .html (a page "
                   "that plays the run); - is standard output")
        ->type_name("FILE")
        ->transform([](const std::string& file) { return file == "-" ? "/dev/stdout" : file; })
        ->required();
    const auto set_format = [&options](const std::string& extension) {
        options.format = traces::format_with_extension(extension);
    };
    app.add_option_function<std::string>("--format", set_format,
                                         "The format, such as txt, whatever the extension of FILE")
        ->type_name("EXTENSION");
    const std::vector<std::string> views(traces::view_names.begin(), traces::view_names.end());
    const auto set_view = [&options, views](const std::string& name) {
        options.view = static_cast<traces::View>(std::ranges::find(views, name) - views.begin());
    };
    app.add_option_function<std::string>(
           "--view", set_view,
           "sequence, the default, draws messages between nodes;\nstates draws state machines, and "
           "map the cells at one moment")
        ->type_name("VIEW")
        ->check(one_of(views));
    app.add_flag("--all", options.draws_everything, "Also draw what did not lead to the violation");
    const auto add_filter = [&app](const char* flag, auto& names, const char* description) {
        app.add_option(flag, names, description)->type_name("NAME")->allow_extra_args(false);
    };
    add_filter("--entity", options.entities, "Draw only what concerns this entity. Repeatable");
    add_filter("--node", options.nodes, "Draw only this node. Repeatable");
    add_filter("--message", options.messages, "Draw only messages of this kind. Repeatable");
    add_duration(app, "--from", options.from, "Draw nothing before this simulated time");
    add_duration(app, "--until", options.until, "Draw nothing after this simulated time");
    add_duration(app, "--at", options.at, "The simulated time that --view map shows");
    app.add_option("--machine", options.machine, "The one state machine that --view states shows")
        ->type_name("NAME");
    add_max_skew(app, command.max_skew);
    add_overrides(app, command.overrides, "Decides the network's luck");
    return app.footer(R"(The exit status is 0 once the picture is drawn, even of a run that fails.

Examples:
  ghostsim render set_real_overtakes -o race.svg
  ghostsim render set_real_overtakes --node A --node C --format txt -o -
  ghostsim render border_crossing --view map --at 9s -o map.svg
  ghostsim render border_crossing --view states --entity hero -o states.svg
  ghostsim run border_crossing --trace walk.jsonl
  ghostsim render walk.jsonl --from 8s --until 9s -o walk.html)");
}

CLI::App* add_command(CLI::App& parent, CheckCommand& command) {
    CLI::App& app =
        *parent.add_subcommand("check", "Run the checkers on a trace, or on an engine's logs");
    app.add_option("TRACE", command.paths,
                   "The logs of one run: JSON Lines in one file or several,\na folder of .jsonl "
                   "files, or - for standard input")
        ->type_name("")
        ->required();
    add_max_skew(app, command.max_skew);
    app.add_option("--protocol", command.protocol,
                   "Waive what this design does not promise; see `list promises`")
        ->type_name("NAME");
    add_formats(app, command.formats);
    return app.footer(
        R"(To check for two reals, log real.gain, real.lose, send and receive, with t in
microseconds. `list events` has their fields, and the report says what to add.
  {"t": 6000, "node": "A", "event": "real.lose", "entity": 7}

Examples:
  ghostsim run border_crossing --trace logs/walk.jsonl
  ghostsim check logs --max-skew 50ms --junit check.xml
  cat logs/*.jsonl | ghostsim check - --json)");
}

}  // namespace ghostsim::cli
