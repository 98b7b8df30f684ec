#pragma once

#include <string_view>

#include <ghostsim/properties/checker.hpp>

namespace ghostsim::properties {

/// The engine reports its own failed assertions, so this checker is only as good as they are.
struct EngineAssertion {
    static constexpr std::string_view property = "engine-assertion";
    static constexpr EventSet events{Event::assertion};

    static void on(const Fact& fact, const Census& census, const Report& report);
};

}  // namespace ghostsim::properties
