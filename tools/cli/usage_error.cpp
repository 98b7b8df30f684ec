#include <optional>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/tools/cli/usage_error.hpp>

namespace ghostsim::cli {
namespace {

std::string unknown_command(const CLI::App& app, const std::string& word) {
    std::vector<std::string_view> names;
    for (const CLI::App* const command : app.get_subcommands({})) {
        names.emplace_back(command->get_name());
    }
    if (word.starts_with('-')) {
        return fmt::format("{} must follow a command: {}", word, fmt::join(names, ", "));
    }
    if (const auto likely = scenarios::format::likely_choice(word, names)) {
        return fmt::format(R"(unknown command "{}"; did you mean "{}"?)", word, *likely);
    }
    return fmt::format(R"(unknown command "{}"; the commands are {})", word,
                       fmt::join(names, ", "));
}

std::string unknown_argument(const CLI::App& command, const std::string& word) {
    if (!word.starts_with('-')) {
        return fmt::format(R"(`{}` has no use for the argument "{}")", command.get_name(), word);
    }
    std::vector<std::string_view> names;
    for (const CLI::Option* const option : command.get_options()) {
        names.insert(names.end(), option->get_lnames().begin(), option->get_lnames().end());
    }
    const std::string flag = word.substr(0, word.find('='));
    const std::optional<std::string_view> likely =
        flag.starts_with("--") ? scenarios::format::likely_choice(flag.substr(2), names)
                               : std::nullopt;
    return fmt::format("`{}` has no flag {}{}", command.get_name(), flag,
                       likely ? fmt::format("; did you mean --{}?", *likely) : "");
}

/// The first argument that this level of the command line could not place.
std::optional<std::string> first_stray(const CLI::App& app) {
    for (const std::string& word : app.remaining()) {
        if (word != "--") {
            return word;
        }
    }
    return std::nullopt;
}

}  // namespace

// A stray argument goes before CLI11's own complaint, of which it is often the cause.
std::string explain_usage_error(const CLI::App& app, const CLI::ParseError& error) {
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    if (const auto stray = first_stray(app); stray || chosen.empty()) {
        return fmt::format("{}\nSee `ghostsim --help`.",
                           stray ? unknown_command(app, *stray) : error.what());
    }
    const CLI::App& command = *chosen.front();
    std::string cause = error.what();
    if (const std::optional<std::string> stray = first_stray(command)) {
        const bool lacks_something = dynamic_cast<const CLI::RequiredError*>(&error) != nullptr;
        cause = unknown_argument(command, *stray) + (lacks_something ? "\n" + cause : "");
    }
    return fmt::format("{}\nSee `ghostsim {} --help`.", cause, command.get_name());
}

}  // namespace ghostsim::cli
