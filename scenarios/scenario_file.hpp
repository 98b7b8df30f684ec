#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/engine_file.hpp>
#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

/// The command line's say, which overrides the file's.
struct Overrides {
    std::optional<std::uint64_t> seed;
    std::optional<std::string> protocol;
    std::optional<std::string> profile;
    /// Names or ids. They join the file's mutants.
    std::vector<std::string> mutants;
    /// Each like "network.drop=0.1". The value is JSON, or else text.
    std::vector<std::string> settings;
    /// The kinds of fault that generated runs may have. None is all.
    std::vector<std::string> faults;
    /// More settings, which come from `--vary`.
    std::vector<std::string> varied;
    /// From `--config`. They override the file, and the other flags override them.
    std::vector<EngineFile> engine_files;
};

/// A file, or else the bundled scenario of that name. Throws InputError with the file, the place
/// and the cause.
Scenario load_scenario(const std::filesystem::path& file, const Overrides& overrides = {});

/// `source` stands for the file in messages.
Scenario parse_scenario(std::string_view text, std::string_view source,
                        const Overrides& overrides = {});

/// What a scenario names that its protocol lacks.
struct Omissions {
    struct Part {
        /// Among the steps, or among Overrides::mutants.
        std::size_t index = 0;
        /// As it was written.
        std::string text;
        /// The reader's error.
        std::string why;
    };

    std::vector<Part> steps;
    std::vector<Part> mutants;
    /// Keys of `config`.
    std::vector<std::string> options;
};

/// For one of several protocols that share a file. Each `assert`, and each step that cannot be
/// read, becomes an assert of nothing, so that the other steps keep their places.
Scenario parse_shared_scenario(std::string_view text, std::string_view source,
                               const Overrides& overrides, Omissions& omissions);

/// A file that loads to a scenario with the same run, laid out for people: one step per line.
std::string format_scenario(const Scenario& scenario);

/// One step, as compact JSON.
std::string format_step(const Step& step, const Scenario& scenario);

struct StepInfo {
    std::string_view name;
    std::string_view summary;
};
std::span<const StepInfo> all_steps();

}  // namespace ghostsim::scenarios
