#include <algorithm>

#include <boost/nowide/utf/utf.hpp>

#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/label.hpp>

namespace ghostsim::traces {
namespace {

namespace utf = boost::nowide::utf;

constexpr double line_spacing = 1.2;

struct Glyph {
    std::string_view text;
    /// As a share of the font size.
    double width = 0;
};

double width_of(utf::code_point code) {
    constexpr utf::code_point ascii_end = 0x80;
    constexpr utf::code_point wide_scripts_begin = 0x1100;
    if (code >= ascii_end) {
        return code < wide_scripts_begin ? 0.75 : 1.1;
    }
    const auto is_among = [code](std::string_view letters) {
        return letters.find(static_cast<char>(code)) != std::string_view::npos;
    };
    if (is_among(" !'(),-./:;I[\\]fijlrt|")) {
        return 0.35;
    }
    if (is_among("%@MWmw")) {
        return 0.97;
    }
    return code >= 'A' && code <= 'Z' ? 0.74 : 0.63;
}

/// Takes one character off the front.
Glyph take_glyph(std::string_view& text) {
    const char* next = text.data();
    const utf::code_point code = utf::utf_traits<char>::decode(next, text.data() + text.size());
    const bool is_valid = code != utf::illegal && code != utf::incomplete;
    const std::string_view bytes = text.substr(0, is_valid ? next - text.data() : 1);
    text.remove_prefix(bytes.size());
    if (code == '\n') {
        return {"↵", 1};
    }
    if (printable(bytes) != bytes) {
        return {"�", 1.1};
    }
    return {bytes, width_of(code)};
}

/// Takes as much off the front as fits on a line, and at least one character.
Label take_line(std::string_view& text, const LabelLimits& limits) {
    struct Progress {
        std::string line;
        double width = 0;
        std::string_view rest;
    };
    Progress now{.rest = text};
    Progress at_last_space;
    while (!now.rest.empty()) {
        std::string_view rest = now.rest;
        const Glyph glyph = take_glyph(rest);
        // A number keeps its unit: "0.200 s".
        const bool is_before_unit =
            !now.line.empty() && now.line.back() >= '0' && now.line.back() <= '9' &&
            rest.starts_with('s') &&
            rest.substr(1, 1).find_first_not_of(" ,.") == std::string_view::npos;
        if (glyph.text == " " && !is_before_unit) {
            at_last_space = {now.line, now.width, rest};
        }
        const double width = now.width + (glyph.width * limits.font_size);
        if (width > limits.width && !now.line.empty()) {
            if (!at_last_space.line.empty()) {
                now = at_last_space;
            }
            break;
        }
        now.line += glyph.text;
        now.width = width;
        now.rest = rest;
    }
    text = now.rest;
    return {{now.line}, now.width, limits.font_size};
}

}  // namespace

double Label::height() const {
    return static_cast<double>(lines.size()) * font_size * line_spacing;
}

void Label::append(const Label& other) {
    lines.insert(lines.end(), other.lines.begin(), other.lines.end());
    width = std::max(width, other.width);
    font_size = std::max(font_size, other.font_size);
}

std::string Label::quoted() const {
    std::string text = "\"";
    for (const std::string& line : lines) {
        for (const char letter : line) {
            if (letter == '"' || letter == '\\') {
                text += '\\';
            }
            text += letter;
            // Graphviz reads entities such as &lt; even in plain labels.
            if (letter == '&') {
                text += "amp;";
            }
        }
        if (alignment != Alignment::centre) {
            text += alignment == Alignment::left ? "\\l" : "\\r";
        } else if (&line != &lines.back()) {
            text += "\\n";
        }
    }
    return text + '"';
}

Label make_label(std::string_view text, const LabelLimits& limits) {
    Label label{.font_size = limits.font_size};
    while (!text.empty() && label.lines.size() < limits.lines) {
        Label line = take_line(text, limits);
        if (!text.empty() && label.lines.size() + 1 == limits.lines) {
            line.lines.back() += "…";
            line.width += limits.font_size;
        }
        label.append(line);
    }
    return label;
}

}  // namespace ghostsim::traces
