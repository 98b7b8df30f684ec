#pragma once

#include <ghostsim/tools/cli/commands.hpp>

namespace ghostsim::cli {

/// Throws InputError for bad usage.
ExitStatus parse_and_execute(int argc, char** argv);

}  // namespace ghostsim::cli
