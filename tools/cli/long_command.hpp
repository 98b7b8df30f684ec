#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <thread>

#include <fmt/format.h>
#include <unistd.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/report/verdict.hpp>
#include <ghostsim/tools/cli/commands.hpp>

// What the commands that search for minutes have in common.

namespace ghostsim::cli {

inline unsigned threads_for(std::optional<std::uint64_t> jobs) {
    return static_cast<unsigned>(jobs.value_or(std::max(1U, std::thread::hardware_concurrency())));
}

/// A search should not learn only at its end that it has nowhere to put what it found.
inline void require_room_in(const std::filesystem::path& folder, std::string_view flag,
                            std::string_view value) {
    namespace fs = std::filesystem;
    std::error_code ignored;
    fs::path nearest = fs::absolute(folder.empty() ? "." : folder, ignored);
    while (!fs::exists(nearest, ignored) && nearest.has_relative_path()) {
        nearest = nearest.parent_path();
    }
    if (!fs::is_directory(nearest, ignored) || access(nearest.c_str(), W_OK | X_OK) != 0) {
        throw InputError(fmt::format("{} {}: {} is not a folder that can be written to", flag,
                                     value, nearest.string()));
    }
}

inline void require_room_for(const std::optional<std::string>& file, std::string_view flag) {
    if (!file) {
        return;
    }
    std::error_code ignored;
    const std::filesystem::file_status status = std::filesystem::status(*file, ignored);
    if (is_directory(status)) {
        throw InputError(fmt::format("{} {}: this is a folder, not a file", flag, *file));
    }
    // A pipe or a device is written to in place.
    if (!is_other(status) && !file->starts_with("/dev/std")) {
        require_room_in(std::filesystem::path(*file).parent_path(), flag, *file);
    }
}

inline void require_room_for(const ResultFormats& formats) {
    require_room_for(formats.junit_file, "--junit");
    require_room_for(formats.summary_file, "--summary");
}

inline ExitStatus status_of(report::Verdict verdict) {
    if (verdict == report::Verdict::inconclusive) {
        return ExitStatus::inconclusive;
    }
    return verdict == report::Verdict::pass ? ExitStatus::pass : ExitStatus::fail;
}

}  // namespace ghostsim::cli
