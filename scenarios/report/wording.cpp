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
    std::string word = "'";
    for (const char letter : text) {
        word += letter == '\'' ? std::string_view("'\\''") : std::string_view(&letter, 1);
    }
    return word + "'";
}

std::string format_digest(std::uint64_t digest) {
    return fmt::format("{:016x}", digest);
}

}  // namespace ghostsim::report
