#pragma once

#include <algorithm>
#include <filesystem>
#include <string>
#include <vector>

#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::scenarios {

inline std::filesystem::path bundled(const std::string& path) {
    return std::filesystem::path(GHOSTSIM_SOURCE_DIR) / "scenarios" / path;
}

inline std::vector<std::filesystem::path> files_in(const std::string& folder) {
    std::vector<std::filesystem::path> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(bundled(folder))) {
        if (entry.path().extension() == ".json") {
            files.push_back(entry.path());
        }
    }
    std::ranges::sort(files);
    REQUIRE_FALSE(files.empty());
    return files;
}

}  // namespace ghostsim::scenarios
