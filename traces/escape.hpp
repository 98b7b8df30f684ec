#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Keeps names as text in a terminal and in Mermaid. For Graphviz, see label.hpp.

namespace ghostsim::traces {

/// Valid UTF-8 that neither steers a terminal nor turns the direction of writing: a newline becomes
/// `\n`, and each other such byte `\x1b`. The ASCII characters in `kept` stay as they are.
std::string printable(std::string_view text, std::string_view kept = "");

/// How many columns of a terminal printable text takes: two for Chinese, none for an accent.
std::size_t columns_of(std::string_view text);

/// The text made printable, in lines of at most that many columns that break at spaces where they
/// can. What exceeds `lines_max` becomes "...".
std::vector<std::string> wrap(std::string_view text, std::size_t columns, std::size_t lines_max);

/// For a label in any Mermaid diagram, quoted or not. Put a space between a colon and this, and
/// never use a name as an id. Empty text becomes a space, since Mermaid wants a label.
std::string mermaid_text(std::string_view text);

/// Mermaid draws an error in place of a longer diagram. It counts UTF-16 units, which are never
/// more than the bytes.
inline constexpr std::size_t mermaid_size_max = 50'000;

}  // namespace ghostsim::traces
