#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace ghostsim::traces {

enum class Alignment : std::uint8_t { centre, left, right };

/// Text that is ready to draw: valid UTF-8 without control characters, broken into lines.
struct Label {
    std::vector<std::string> lines;
    /// In points. An estimate, wide enough for the fonts that stand in for Helvetica.
    double width = 0;
    double font_size = 0;
    Alignment alignment = Alignment::centre;

    [[nodiscard]] double height() const;
    /// Puts the other's lines below these.
    void append(const Label& other);
    /// As a string of the dot language, quotes included, that Graphviz shows letter for letter.
    [[nodiscard]] std::string quoted() const;
};

struct LabelLimits {
    double font_size = 0;
    double width = 0;
    /// What does not fit becomes an ellipsis.
    std::size_t lines = 0;
};

/// Breaks lines at spaces where it can. A newline in the text shows as a return sign.
Label make_label(std::string_view text, const LabelLimits& limits);

}  // namespace ghostsim::traces
