#pragma once

#include <string_view>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// The world comes to rest in time, with no move left half done.
struct Progress {
    static constexpr std::string_view property = "progress";
    static constexpr EventSet events{Event::rest, Event::deadline};

    static void on(const Fact& fact, const Census& census, const Report& report);
};

}  // namespace ghostsim::properties
