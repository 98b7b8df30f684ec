#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ghostsim::report {

/// Text that is safe on a terminal and in XML. Control characters, but for those in `kept`, and
/// bytes that are not UTF-8 are spelled out: "\n", "\x1b".
std::string printable(std::string_view text, std::string_view kept = {});

/// "1 packet", "12,000 packets".
std::string counted(std::uint64_t count, std::string_view noun);

/// As one word for a shell, with quotes only if it needs them.
std::string shell_word(std::string_view text);

std::string format_digest(std::uint64_t digest);

}  // namespace ghostsim::report
