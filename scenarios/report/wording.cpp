#include <cstddef>
#include <filesystem>

#include <boost/nowide/utf/utf.hpp>
#include <fmt/format.h>

#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {
namespace {

namespace utf = boost::nowide::utf;

bool is_printable(utf::code_point point) {
    const bool is_control = point < 0x20 || (point >= 0x7f && point < 0xa0);
    const bool is_barred_from_xml = point == 0xfffe || point == 0xffff;
    return utf::is_valid_codepoint(point) && !is_control && !is_barred_from_xml;
}

}  // namespace

std::string printable(std::string_view text, std::string_view kept) {
    std::string result;
    while (!text.empty()) {
        const char* next = text.data();
        const utf::code_point point = utf::utf_traits<char>::decode(next, next + text.size());
        std::size_t length = 1;
        if (is_printable(point) || kept.find(text.front()) != std::string_view::npos) {
            length = next - text.data();
            result += text.substr(0, length);
        } else if (text.front() == '\n') {
            result += "\\n";
        } else {
            result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
        }
        text.remove_prefix(length);
    }
    return result;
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

std::string next_steps_text(const std::string& file, std::string_view program) {
    const std::string picture = std::filesystem::path(file).replace_extension("svg").string();
    return line("  Replay: {} run {}", shell_word(program), shell_word(file)) +
           line("  Draw:   {} render {} -o {}", shell_word(program), shell_word(file),
                shell_word(picture));
}

std::string format_digest(std::uint64_t digest) {
    return fmt::format("{:016x}", digest);
}

}  // namespace ghostsim::report
