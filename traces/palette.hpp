#pragma once

#include <string_view>

namespace ghostsim::traces::palette {

struct Colours {
    std::string_view fill;
    std::string_view line;
    std::string_view text;
};

inline constexpr std::string_view ink = "#222222";
inline constexpr std::string_view faint_ink = "#666666";

inline constexpr Colours real{"#d9f0d9", "#3c7d3c", ink};
inline constexpr Colours ghost{"#e1ecfa", "#4a76ad", ink};
inline constexpr Colours buffer{"#fff4cc", "#b08d1a", ink};
inline constexpr Colours fault{"#ffe2c4", "#c2691a", ink};
inline constexpr Colours plain{"#f2f2f2", "#999999", ink};
/// Nothing else is red.
inline constexpr Colours violation{"#fff0f0", "red", "#b00000"};

}  // namespace ghostsim::traces::palette
