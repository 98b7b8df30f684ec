#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// The files of scenarios/library and scenarios/findings, which are compiled into the library.

namespace ghostsim::scenarios {

/// Before a name, this picks the bundled file even where a real one has that name.
inline constexpr std::string_view bundled_prefix = "bundled:";

struct BundledFile {
    /// Such as "library/basics/border_crossing.json".
    std::string_view path;
    std::string_view text;

    /// Such as "basics/border_crossing".
    [[nodiscard]] std::string name() const;
    /// The other kind is a list of known findings.
    [[nodiscard]] bool is_scenario() const { return path.ends_with(".json"); }
};

std::span<const BundledFile> bundled_files();

/// The file, or the folder's scenarios, that the last parts of a path stand for. None if a real
/// file or folder has that name. Throws InputError if the name is ambiguous.
std::vector<const BundledFile*> find_bundled(const std::filesystem::path& name);

/// The text of the real file, or else of the bundled one. Throws InputError.
std::string read_file_or_bundled(const std::filesystem::path& name);

}  // namespace ghostsim::scenarios
