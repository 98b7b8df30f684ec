#include <fmt/format.h>

#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {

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
