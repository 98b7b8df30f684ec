#pragma once

#include <string>

#include <CLI/CLI.hpp>

namespace ghostsim::cli {

/// Why `app` could not parse its arguments, what may have been meant, and where the help is.
std::string explain_usage_error(const CLI::App& app, const CLI::ParseError& error);

}  // namespace ghostsim::cli
