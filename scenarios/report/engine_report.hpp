#pragma once

#include <span>
#include <string>

#include <ghostsim/scenarios/engine_file.hpp>

// What `--config` used and ignored. Ignored values are never shown, since some are passwords.

namespace ghostsim::report {

std::string engine_files_text(std::span<const scenarios::EngineFile> files);

/// A line with a JSON object, which gains the key `config` if there are any files.
std::string with_engine_files(std::string result, std::span<const scenarios::EngineFile> files);

}  // namespace ghostsim::report
