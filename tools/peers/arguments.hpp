#pragma once

#include <charconv>
#include <cstdint>
#include <string_view>

namespace ghostsim::peers {

/// 0 unless the text is a number from 1 to `most`.
inline std::uint64_t count_from(std::string_view text, std::uint64_t most = UINT64_MAX) {
    std::uint64_t count = 0;
    const char* end = std::from_chars(text.begin(), text.end(), count).ptr;
    return end == text.end() && count <= most ? count : 0;
}

}  // namespace ghostsim::peers
