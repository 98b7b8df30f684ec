#pragma once

#include <filesystem>
#include <optional>

#include <ghostsim/model/violation.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>

namespace ghostsim::scenarios {

struct ShrunkFile {
    std::filesystem::path input;
    std::filesystem::path output;
    /// A copy of the input, if the output took its place.
    std::optional<std::filesystem::path> backup;
    Scenario before;
    ShrinkResult after;
    /// As the result has it.
    Violation violation;
};

/// Shrinks the violation that `run` reports for `input`, and writes the result to `output`. Throws
/// InputError if there is none, or if a file cannot be read or written.
ShrunkFile shrink_file(const std::filesystem::path& input, const std::filesystem::path& output,
                       const Overrides& overrides, const ShrinkOptions& options);

}  // namespace ghostsim::scenarios
