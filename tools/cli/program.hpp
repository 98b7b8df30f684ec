#pragma once

#include <ghostsim/tools/cli/commands.hpp>

namespace ghostsim::cli {

/// Carries out a command line, and explains whatever goes wrong on standard error.
ExitStatus run_program(int argc, char** argv);

}  // namespace ghostsim::cli
