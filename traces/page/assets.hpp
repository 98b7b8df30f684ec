#pragma once

#include <string_view>

// cmake/embed_page.cmake makes these from page.html, style/ and script/.

namespace ghostsim::traces::page {

struct Asset {
    std::string_view text;
    /// In hexadecimal.
    std::string_view sha256;
};

extern const Asset markup;
extern const Asset style;
extern const Asset script;

}  // namespace ghostsim::traces::page
