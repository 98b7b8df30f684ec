#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/traces/escape.hpp>

namespace ghostsim::report {

using traces::printable;

/// One line, whatever the names in it hold.
template <class... Args>
std::string line(fmt::format_string<Args...> format, Args&&... args) {
    return printable(fmt::format(format, std::forward<Args>(args)...)) + '\n';
}

/// Between commas, on as many lines as it takes.
std::string wrapped_list(const std::vector<std::string_view>& items, std::size_t indent = 2);

/// "1 packet", "12,000 packets".
std::string counted(std::uint64_t count, std::string_view noun);

/// As one printable word for a shell, with quotes only if it needs them.
std::string shell_word(std::string_view text);

/// What to paste into a shell to replay the file. `program` is what starts ghostsim.
std::string replay_command_line(std::string_view program, std::string_view file);

std::string format_digest(std::uint64_t digest);

}  // namespace ghostsim::report
