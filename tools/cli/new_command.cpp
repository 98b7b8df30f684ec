#include <filesystem>
#include <ostream>

#include <fmt/format.h>

#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/starter.hpp>
#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/tools/cli/console.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::cli {
namespace {

bool is_taken(const std::filesystem::path& file) {
    std::error_code ignored;
    return exists(std::filesystem::symlink_status(file, ignored));
}

void save_text(const std::filesystem::path& file, const std::string& text) {
    traces::write_file(file, [&](std::ostream& out) { out << text; });
}

struct Starter {
    std::string text;
    bool is_scenario = true;
};

Starter starter_for(const NewCommand& command) {
    if (!command.bundled_name) {
        const scenarios::Scenario empty =
            scenarios::parse_scenario("{}", "new", {.protocol = command.protocol});
        return {scenarios::starter_scenario(*empty.protocol)};
    }
    const std::string& typed = *command.bundled_name;
    const std::string name = typed.starts_with(scenarios::bundled_prefix)
                                 ? typed
                                 : std::string(scenarios::bundled_prefix) + typed;
    return {scenarios::read_file_or_bundled(name),
            scenarios::find_bundled(name).at(0)->is_scenario()};
}

}  // namespace

ExitStatus execute(const NewCommand& command) {
    const Starter starter = starter_for(command);
    if (!command.file || command.file == "-" || command.file == "/dev/stdout") {
        print_result(starter.text);
        return ExitStatus::pass;
    }
    const std::filesystem::path file = *command.file;
    if (is_taken(file)) {
        throw InputError(fmt::format("{} exists, and `new` overwrites nothing", *command.file));
    }
    if (!starter.is_scenario) {
        save_text(file, starter.text);
        print_result(report::line("Wrote {}", *command.file));
        return ExitStatus::pass;
    }
    if (command.file->ends_with(scenarios::schema_ending)) {
        throw InputError(fmt::format("{}: a name that ends in {} is a schema's", *command.file,
                                     scenarios::schema_ending));
    }
    // Beside the scenario, so that the two can be committed and work on every machine.
    const std::string schema_name = fmt::format("scenario{}", scenarios::schema_ending);
    const std::filesystem::path schema = file.parent_path() / schema_name;
    save_text(file, scenarios::with_schema(starter.text, "./" + schema_name));
    const bool lacks_schema = !is_taken(schema);
    if (lacks_schema) {
        save_text(schema, scenarios::scenario_schema());
    }
    print_result(
        report::line("Wrote {}{}", *command.file,
                     lacks_schema ? ", and for editors " + schema.string() : "") +
        report::line("  Replay: {}", report::replay_command_line(command.program, *command.file)));
    return ExitStatus::pass;
}

ExitStatus execute(const SchemaCommand& command) {
    if (command.file) {
        save_text(*command.file, scenarios::scenario_schema());
    } else {
        print_result(scenarios::scenario_schema());
    }
    return ExitStatus::pass;
}

}  // namespace ghostsim::cli
