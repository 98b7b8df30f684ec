#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace ghostsim::traces {

enum class Format : std::uint8_t { dot, svg, png, mermaid, text, chrome, page };

/// Without the dot: "mmd".
std::string_view extension_of(Format format);

/// Throws InputError.
Format format_with_extension(std::string_view extension);

/// By the file's extension, in any case. /dev/stdout gets dot. Throws InputError.
Format format_of(const std::filesystem::path& file);

}  // namespace ghostsim::traces
