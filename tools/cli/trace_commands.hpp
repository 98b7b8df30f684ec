#pragma once

#include <ghostsim/tools/cli/commands.hpp>
#include <ghostsim/traces/render.hpp>

// The commands that read traces and logs.

namespace ghostsim::cli {

struct RenderCommand {
    /// Several are the logs of one run, or runs that the states view sums.
    std::vector<std::string> input_files;
    std::string output_file;
    traces::RenderOptions options;
    scenarios::Overrides overrides;
    std::optional<Duration> max_skew;
};

struct CheckCommand {
    std::vector<std::string> paths;
    std::optional<Duration> max_skew;
    std::optional<std::string> protocol;
    ResultFormats formats;
};

ExitStatus execute(const RenderCommand& command);
ExitStatus execute(const CheckCommand& command);

}  // namespace ghostsim::cli
