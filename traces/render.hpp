#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/traces/picture_format.hpp>
#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces {

enum class View : std::uint8_t { states, sequence, map };
inline constexpr std::array<std::string_view, 3> view_names{"states", "sequence", "map"};

std::string_view name_of(View view);

struct RenderOptions {
    View view = View::sequence;
    /// Draw only what concerns the entities of these names.
    std::vector<std::string> entities;
    /// Draw only what happened between these times.
    std::optional<Time> from;
    std::optional<Time> until;
    /// The moment that the map shows.
    std::optional<Time> at;
    /// The one machine that the states view shows.
    std::optional<std::string> machine;
    /// The sequence view draws only these nodes, and only messages of these names.
    std::vector<std::string> nodes;
    std::vector<std::string> messages;
    /// The sequence view also draws what did not lead to the violation.
    bool draws_everything = false;
    /// Overrules the file's extension.
    std::optional<Format> format;
};

struct Picture {
    /// The bytes of the file.
    std::string content;
    /// What had to be left out to fit the format, and which filters choose a part. Or nothing.
    std::string cut;
};

/// A flag that the view would ignore is a mistake that the user should hear of. Throws InputError.
void refuse_idle_flags(const RenderOptions& options);

/// Throws InputError if the options select nothing sensible, or the view lacks that format.
Picture render(const Trace& trace, const RenderOptions& options, Format format);

/// The extension picks the format. Returns the picture's `cut`. Throws InputError.
std::string render_file(const Trace& trace, const RenderOptions& options,
                        const std::filesystem::path& file);

}  // namespace ghostsim::traces
