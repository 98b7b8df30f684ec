#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {

std::string wrapped_list(const std::vector<std::string_view>& items, std::size_t indent) {
    constexpr std::size_t line_width = 100;
    const std::string margin(indent - 1, ' ');
    std::string text;
    std::string current = margin;
    for (const std::string_view item : items) {
        if (current != margin && current.size() + item.size() + 2 > line_width) {
            text += line("{}", std::exchange(current, margin));
        }
        current += fmt::format(" {},", item);
    }
    current.pop_back();
    return text + line("{}", current);
}

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

std::string shell_word(std::string_view text) {
    constexpr std::string_view plain =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:@";
    if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos) {
        return std::string(text);
    }
    if (printable(text) == text) {
        return "'" + boost::replace_all_copy(std::string(text), "'", R"('\'')") + "'";
    }
    // Inside $'...' a shell reads the escapes of `printable` back.
    std::string word = boost::replace_all_copy(std::string(text), "\\", R"(\\)");
    boost::replace_all(word, "'", R"(\')");
    return "$'" + printable(word) + "'";
}

std::string replay_command_line(std::string_view program, std::string_view file) {
    // Quotes would not keep it from being read as a flag.
    return fmt::format("{} run {}{}", shell_word(program), file.starts_with('-') ? "./" : "",
                       shell_word(file));
}

std::string format_digest(std::uint64_t digest) {
    return fmt::format("{:016x}", digest);
}

}  // namespace ghostsim::report
