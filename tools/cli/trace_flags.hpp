#pragma once

#include <functional>

#include <CLI/CLI.hpp>

#include <ghostsim/tools/cli/commands.hpp>

namespace ghostsim::cli {

/// Adds the commands that read traces and logs. Parsing leaves the one to run in `chosen`.
void offer_trace_commands(CLI::App& app, std::function<ExitStatus()>& chosen);

}  // namespace ghostsim::cli
