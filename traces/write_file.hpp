#pragma once

#include <filesystem>
#include <functional>
#include <ostream>

namespace ghostsim::traces {

/// Replaces the file with what `write` produces, whole or not at all, creating its folder if need
/// be. Throws InputError with the cause.
void write_file(const std::filesystem::path& file, const std::function<void(std::ostream&)>& write);

}  // namespace ghostsim::traces
