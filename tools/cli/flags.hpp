#pragma once

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <iostream>
#include <limits>
#include <span>
#include <utility>

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/report/engine_report.hpp>
#include <ghostsim/tools/cli/commands.hpp>

// The kinds of flag that several commands have.

namespace ghostsim::cli {

inline constexpr std::uint64_t number_max = std::numeric_limits<std::uint64_t>::max();

// CLI11's own conversion would read "010" as 8, and "-1" as the greatest number.
inline CLI::Option* add_number(CLI::App& app, const std::string& flag,
                               std::optional<std::uint64_t>& value, std::uint64_t least,
                               std::uint64_t most, const std::string& help) {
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

inline void add_jobs(CLI::App& app, std::optional<std::uint64_t>& jobs) {
    constexpr std::uint64_t jobs_max = 1024;
    add_number(app, "--jobs", jobs, 1, jobs_max, "Threads; by default one for each core");
}

/// The help of a flag explains its choices, so this adds nothing to it.
template <class Names>
CLI::Validator one_of(const Names& names) {
    const std::vector<std::string> choices(names.begin(), names.end());
    const auto complaint = [choices](const std::string& text) -> std::string {
        if (std::ranges::find(choices, text) != choices.end()) {
            return "";
        }
        return fmt::format("\"{}\" is not one of {}", text, fmt::join(choices, ", "));
    };
    return {complaint, ""};
}

using Unit = std::pair<std::string_view, double>;

inline std::optional<std::int64_t> parse_amount(const std::string& text,
                                                std::span<const Unit> units) {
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

inline Duration parse_duration(const std::string& flag, const std::string& text) {
    constexpr auto units = std::to_array<Unit>(
        {{"us", 1}, {"ms", 1e3}, {"s", 1e6}, {"m", 60e6}, {"min", 60e6}, {"h", 3600e6}});
    if (const std::optional<std::int64_t> microseconds = parse_amount(text, units)) {
        return Duration{*microseconds};
    }
    throw CLI::ValidationError(
        flag,
        fmt::format("\"{}\" is not a duration with a unit, such as 250ms, 30s, 15min or 2h", text));
}

inline void add_duration(CLI::App& app, const std::string& flag, std::optional<Duration>& value,
                         const std::string& help) {
    const auto parse = [flag, &value](const std::string& text) {
        value = parse_duration(flag, text);
    };
    app.add_option_function<std::string>(flag, parse, help)->type_name("DURATION");
}

inline std::uint64_t parse_size(const std::string& flag, const std::string& text) {
    constexpr auto units =
        std::to_array<Unit>({{"KB", 0x1p10}, {"MB", 0x1p20}, {"GB", 0x1p30}, {"TB", 0x1p40}});
    if (const std::optional<std::int64_t> bytes = parse_amount(text, units); bytes > 0) {
        return *bytes;
    }
    throw CLI::ValidationError(
        flag, fmt::format("\"{}\" is not a size with a unit, such as 500MB or 4GB", text));
}

inline void add_size(CLI::App& app, const std::string& flag, std::optional<std::uint64_t>& value,
                     const std::string& help) {
    const auto parse = [flag, &value](const std::string& text) { value = parse_size(flag, text); };
    app.add_option_function<std::string>(flag, parse, help)->type_name("SIZE");
}

/// Add it after --protocol, --set and --vary: CLI11 takes the options in that order, and it needs
/// them.
inline CLI::Option* add_config(CLI::App& app, scenarios::Overrides& overrides,
                               const std::vector<std::string>* varied = nullptr) {
    const auto read = [&overrides, varied](const std::vector<std::string>& files) {
        std::vector<std::string> flags = overrides.settings;
        if (varied != nullptr) {
            flags.insert(flags.end(), varied->begin(), varied->end());
        }
        overrides.engine_files = scenarios::read_engine_files(files, overrides.protocol, flags);
        std::cerr << report::engine_files_text(overrides.engine_files);
    };
    return app
        .add_option_function<std::vector<std::string>>(
            "--config", read, "Take the options from your bw.xml or kbengine.xml. Repeatable")
        ->type_name("FILE")
        ->allow_extra_args(false);
}

inline CLI::Option* add_set(CLI::App& app, scenarios::Overrides& overrides) {
    return app
        .add_option("--set", overrides.settings,
                    "Set a key of the scenario, as in network.drop=0.1 or\n"
                    "config.ghostDistance=100; see `list options`. Repeatable")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
}

inline void add_overrides(CLI::App& app, scenarios::Overrides& overrides,
                          const std::string& seed_help) {
    const std::string group = "Overriding the scenario";
    add_number(app, "--seed", overrides.seed, 0, number_max, seed_help)->group(group);
    app.add_option("--protocol", overrides.protocol, "The design to run; see `list protocols`")
        ->type_name("NAME")
        ->group(group);
    app.add_option("--profile", overrides.profile,
                   "stock, the design as shipped with its defects, or repaired")
        ->type_name("NAME")
        ->group(group);
    app.add_option("--mutant", overrides.mutants,
                   "Turn a rule or a repair off; see `list mutants`. Repeatable")
        ->type_name("ID")
        ->allow_extra_args(false)
        ->group(group);
    add_set(app, overrides)->group(group);
    add_config(app, overrides)->group(group);
}

inline void add_formats(CLI::App& app, ResultFormats& formats) {
    app.add_flag("--json", formats.is_json, "Print the result as JSON");
    app.add_option("--junit", formats.junit_file, "Also write the result as JUnit XML")
        ->type_name("FILE");
}

inline void add_summary(CLI::App& app, ResultFormats& formats) {
    app.add_option("--summary", formats.summary_file,
                   "Also write the result as Markdown, for a CI job")
        ->type_name("FILE");
}

}  // namespace ghostsim::cli
