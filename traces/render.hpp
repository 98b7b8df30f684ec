#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces {

enum class View : std::uint8_t { states, sequence };

struct RenderOptions {
    View view = View::sequence;
    /// Draw only what concerns the entity of this name.
    std::optional<std::string> entity;
    /// Draw only what happened between these times.
    std::optional<Time> from;
    std::optional<Time> until;
};

/// The view as a Graphviz graph. Throws InputError if the options select nothing sensible.
std::string render_dot(const Trace& trace, const RenderOptions& options);

/// The extension picks the format: .dot, or through Graphviz .svg and .png. Throws InputError.
void render_file(const Trace& trace, const RenderOptions& options,
                 const std::filesystem::path& file);

}  // namespace ghostsim::traces
