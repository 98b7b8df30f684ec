#pragma once

#include <string_view>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// No real at all is legal here: the entity may be in flight. Loss has its own checker.
struct SingleReal {
    static constexpr std::string_view property = "single-real";
    static constexpr EventSet events{Event::real_gain};

    static void on(const Fact& fact, const Census& census, const Report& report);
};

}  // namespace ghostsim::properties
