#pragma once

#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/traces/render.hpp>

// The commands that read traces and logs.

namespace ghostsim::cli {

struct RenderCommand {
    /// More than one only for the states view, which sums them.
    std::vector<std::string> input_files;
    std::string output_file;
    traces::RenderOptions options;
    scenarios::Overrides overrides;
};

ExitStatus execute(const RenderCommand& command);

}  // namespace ghostsim::cli
