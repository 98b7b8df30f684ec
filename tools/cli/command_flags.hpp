#pragma once

#include <CLI/CLI.hpp>

#include <ghostsim/tools/cli/commands.hpp>

// Each adds a command with its flags and its help. Parsing then fills in `command`.
// The help ends with examples, which a test runs in an empty folder.

namespace ghostsim::cli {

// In scenario_flags.cpp.
CLI::App* add_command(CLI::App& parent, RunCommand& command);
CLI::App* add_command(CLI::App& parent, NewCommand& command);
CLI::App* add_command(CLI::App& parent, ShrinkCommand& command);
CLI::App* add_command(CLI::App& parent, CompareCommand& command);
CLI::App* add_command(CLI::App& parent, ListCommand& command);
CLI::App* add_command(CLI::App& parent, SchemaCommand& command);

// In search_flags.cpp.
CLI::App* add_command(CLI::App& parent, FuzzCommand& command);
CLI::App* add_command(CLI::App& parent, MergeCommand& command);
CLI::App* add_command(CLI::App& parent, MutantsCommand& command);
CLI::App* add_command(CLI::App& parent, ExploreCommand& command);

// In trace_flags.cpp.
CLI::App* add_command(CLI::App& parent, RenderCommand& command);
CLI::App* add_command(CLI::App& parent, CheckCommand& command);

}  // namespace ghostsim::cli
