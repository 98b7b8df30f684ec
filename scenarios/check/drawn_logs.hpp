#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <ghostsim/scenarios/check/check.hpp>
#include <ghostsim/traces/trace.hpp>

namespace ghostsim::check {

struct DrawnLogs {
    /// With the violations that `check` finds, unless the files name their own.
    traces::Trace trace;
    std::vector<std::string> warnings;
    /// A node that has facts in two of the files, which may then be of two runs.
    std::optional<std::string> spread_node;
};

/// Reads the logs of one run into memory, for a picture. Throws InputError.
DrawnLogs read_for_drawing(std::span<const std::filesystem::path> files, const Options& options);

}  // namespace ghostsim::check
