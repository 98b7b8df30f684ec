#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

// An engine's own settings: BigWorld's bw.xml or KBEngine's kbengine.xml. See docs/settings.md.

namespace ghostsim::scenarios {

/// An element that has no others inside.
struct EngineSetting {
    /// Below the root, as in "cellApp/ghostDistance".
    std::string path;
    std::uint32_t line = 0;
    /// The model's name for it. Empty if the model has no such option.
    std::string option;
    /// As JSON, the way that a scenario has it. Empty unless it is used.
    std::string value;
    /// Empty if it is used, or if the model merely lacks it.
    std::string why_ignored;

    [[nodiscard]] bool is_used() const { return !value.empty(); }
};

struct EngineFile {
    std::string file;
    /// Empty if nothing in the file or its name tells the engine.
    std::string protocol;
    std::vector<EngineSetting> settings;
};

/// The files and their parents. Each option is used from one of them at most, and from none if one
/// of `settings`, those of `--set` and `--vary`, gives it. `protocol` settles a file that could be
/// either engine's. Throws InputError with the file, the line and the option.
std::vector<EngineFile> read_engine_files(std::span<const std::string> files,
                                          const std::optional<std::string>& protocol,
                                          std::span<const std::string> settings);

/// Throws InputError, since the file is not for the protocol that was chosen.
[[noreturn]] void refuse_engine_file(const EngineFile& file, std::string_view protocol);

}  // namespace ghostsim::scenarios
