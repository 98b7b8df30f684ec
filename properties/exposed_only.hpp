#pragma once

#include <string_view>

#include <ghostsim/properties/census.hpp>
#include <ghostsim/properties/event_set.hpp>
#include <ghostsim/properties/report.hpp>

namespace ghostsim::properties {

/// A call with a `caller` comes from that entity's client.
struct ExposedOnly {
    static constexpr std::string_view property = "exposed-only";
    static constexpr EventSet events{Event::call_run, Event::call_refuse};

    static void on(const Fact& fact, const Census& census, const Report& report);
};

}  // namespace ghostsim::properties
