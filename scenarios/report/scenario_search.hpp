#pragma once

#include <filesystem>
#include <vector>

namespace ghostsim::report {

/// A folder's .json files at any depth, sorted and without schemas, or the bundled scenarios of
/// that name; anything else stands for itself. Throws InputError if a folder has none or cannot be
/// read.
std::vector<std::filesystem::path> scenario_files(const std::filesystem::path& file_or_folder);

}  // namespace ghostsim::report
