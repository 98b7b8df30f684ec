#include <algorithm>
#include <array>
#include <utility>

#include <boost/nowide/utf/utf.hpp>
#include <fmt/format.h>

#include <ghostsim/traces/escape.hpp>

namespace ghostsim::traces {
namespace {

using CodePoint = boost::nowide::utf::code_point;
using CodeRange = std::pair<CodePoint, CodePoint>;

/// Controls, what breaks a line or turns the direction of writing, and what XML cannot hold.
constexpr auto unprintable = std::to_array<CodeRange>({{0, 0x1f},
                                                       {0x7f, 0x9f},
                                                       {0x61c, 0x61c},
                                                       {0x200e, 0x200f},
                                                       {0x2028, 0x202e},
                                                       {0x2066, 0x2069},
                                                       {0xfffe, 0xffff}});

// The main blocks of Unicode's combining marks, and of its East Asian Wide and Fullwidth. wcwidth
// knows more, but only under a UTF-8 locale, and a file must not depend on the locale.
constexpr auto without_width = std::to_array<CodeRange>({{0x300, 0x36f},
                                                         {0x483, 0x489},
                                                         {0x591, 0x5bd},
                                                         {0x64b, 0x65f},
                                                         {0xe31, 0xe31},
                                                         {0xe34, 0xe3a},
                                                         {0xe47, 0xe4e},
                                                         {0x1160, 0x11ff},
                                                         {0x1ab0, 0x1aff},
                                                         {0x1dc0, 0x1dff},
                                                         {0x200b, 0x200d},
                                                         {0x2060, 0x2064},
                                                         {0x20d0, 0x20ff},
                                                         {0x302a, 0x302d},
                                                         {0x3099, 0x309a},
                                                         {0xfe00, 0xfe0f},
                                                         {0xfe20, 0xfe2f},
                                                         {0xfeff, 0xfeff},
                                                         {0xe0100, 0xe01ef}});
constexpr auto double_width = std::to_array<CodeRange>({{0x1100, 0x115f},
                                                        {0x2e80, 0x303e},
                                                        {0x3041, 0xa4cf},
                                                        {0xac00, 0xd7a3},
                                                        {0xf900, 0xfaff},
                                                        {0xfe10, 0xfe6f},
                                                        {0xff01, 0xff60},
                                                        {0xffe0, 0xffe6},
                                                        {0x1f300, 0x1f64f},
                                                        {0x1f680, 0x1f6ff},
                                                        {0x1f900, 0x1faff},
                                                        {0x20000, 0x3fffd}});

struct Character {
    /// A single byte, where the text is no UTF-8.
    std::string_view bytes;
    CodePoint code = 0;

    template <std::size_t Size>
    [[nodiscard]] bool is_in(const std::array<CodeRange, Size>& ranges) const {
        return std::ranges::any_of(ranges, [this](const CodeRange& range) {
            return range.first <= code && code <= range.second;
        });
    }
    [[nodiscard]] bool is_printable() const {
        return boost::nowide::utf::is_valid_codepoint(code) && !is_in(unprintable);
    }
    [[nodiscard]] std::size_t columns() const {
        if (code < without_width.front().first) {
            return 1;
        }
        if (is_in(without_width)) {
            return 0;
        }
        return is_in(double_width) ? 2 : 1;
    }
};

Character take_character(std::string_view& text) {
    const char* next = text.data();
    const CodePoint code = boost::nowide::utf::utf_traits<char>::decode(next, next + text.size());
    const Character character{
        text.substr(0, boost::nowide::utf::is_valid_codepoint(code) ? next - text.data() : 1),
        code};
    text.remove_prefix(character.bytes.size());
    return character;
}

/// As much of the text's beginning as fits, and at least one character.
std::string_view beginning_of(std::string_view text, std::size_t columns) {
    std::size_t size = 0;
    std::size_t used = 0;
    for (std::string_view rest = text; !rest.empty();) {
        const Character character = take_character(rest);
        used += character.columns();
        if (used > columns && size > 0) {
            break;
        }
        size += character.bytes.size();
    }
    return text.substr(0, size);
}

bool is_plain_in_mermaid(std::string_view text, std::size_t index) {
    const char letter = text[index];
    const std::string_view before = text.substr(0, index);
    if (letter == ' ') {
        // Ends are trimmed, and "direction LR" is a statement wherever it stands.
        return index > 0 && index + 1 < text.size() && !before.ends_with("direction");
    }
    if (std::string_view(",(/'").find(letter) != std::string_view::npos) {
        return true;
    }
    if (std::string_view("-.)").find(letter) != std::string_view::npos) {
        // At the beginning, Markdown would see a list in "- a" or "1. a".
        return before.find_first_not_of("0123456789") != std::string_view::npos ||
               (index > 0 && index + 1 < text.size() && text[index + 1] != ' ');
    }
    const auto is_between = [letter](char low, char high) {
        return low <= letter && letter <= high;
    };
    return static_cast<unsigned char>(letter) >= 0x80 || is_between('a', 'z') ||
           is_between('A', 'Z') || is_between('0', '9');
}

}  // namespace

std::string printable(std::string_view text, std::string_view kept) {
    std::string result;
    while (!text.empty()) {
        const Character character = take_character(text);
        if (character.is_printable() || kept.find(character.bytes) != std::string_view::npos) {
            result += character.bytes;
        } else if (character.code == '\n') {
            result += "\\n";
        } else {
            for (const char byte : character.bytes) {
                result += fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
            }
        }
    }
    return result;
}

std::size_t columns_of(std::string_view text) {
    std::size_t columns = 0;
    while (!text.empty()) {
        columns += take_character(text).columns();
    }
    return columns;
}

std::vector<std::string> wrap(std::string_view text, std::size_t columns, std::size_t lines_max) {
    constexpr std::string_view ellipsis = "...";
    const std::string whole = printable(text);
    std::vector<std::string> lines;
    for (std::string_view rest = whole; !rest.empty() && lines.size() < lines_max;) {
        std::string_view line = beginning_of(rest, columns);
        if (line.size() < rest.size() && lines.size() + 1 == lines_max) {
            lines.emplace_back(beginning_of(rest, columns - std::min(columns, ellipsis.size())))
                .append(ellipsis);
            break;
        }
        const std::size_t space = rest.rfind(' ', line.size());
        const bool breaks_at_space =
            line.size() < rest.size() && space != std::string_view::npos && space > 0;
        if (breaks_at_space) {
            line = rest.substr(0, space);
        }
        lines.emplace_back(line);
        rest.remove_prefix(line.size() + (breaks_at_space ? 1 : 0));
    }
    return lines;
}

std::string mermaid_text(std::string_view text) {
    const std::string whole = text.empty() ? " " : printable(text);
    std::string result;
    for (std::size_t index = 0; index < whole.size(); ++index) {
        if (is_plain_in_mermaid(whole, index)) {
            result += whole[index];
        } else {
            result += fmt::format("#{};", static_cast<int>(whole[index]));
        }
    }
    return result;
}

}  // namespace ghostsim::traces
