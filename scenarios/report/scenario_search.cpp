#include <algorithm>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/report/scenario_search.hpp>
#include <ghostsim/scenarios/starter.hpp>

namespace ghostsim::report {

namespace fs = std::filesystem;

std::vector<fs::path> scenario_files(const fs::path& file_or_folder) {
    std::vector<fs::path> files;
    for (const scenarios::BundledFile* file : scenarios::find_bundled(file_or_folder)) {
        files.emplace_back(std::string(scenarios::bundled_prefix) + file->name());
    }
    if (!files.empty()) {
        return files;
    }
    try {
        if (!fs::is_directory(file_or_folder)) {
            return {file_or_folder};
        }
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(file_or_folder)) {
            if (entry.path().extension() == ".json" && !entry.is_directory() &&
                !entry.path().string().ends_with(scenarios::schema_ending)) {
                files.push_back(entry.path());
            }
        }
    } catch (const fs::filesystem_error& error) {
        throw InputError(
            fmt::format("{}: cannot be read: {}", file_or_folder.string(), error.code().message()));
    }
    if (files.empty()) {
        throw InputError(fmt::format("{}: the folder has no .json file", file_or_folder.string()));
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace ghostsim::report
