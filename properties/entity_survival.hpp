#pragma once

#include <string_view>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// Entities neither get lost nor rise from the dead, and a Base that asks for one gets an answer.
struct EntitySurvival {
    static constexpr std::string_view property = "entity-survival";
    static constexpr EventSet events{Event::real_gain, Event::rest, Event::deadline};

    static void on(const Fact& fact, const Census& census, const Report& report);
};

}  // namespace ghostsim::properties
