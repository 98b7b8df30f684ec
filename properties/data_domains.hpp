#pragma once

#include <string_view>

#include <ghostsim/properties/census.hpp>
#include <ghostsim/properties/event_set.hpp>
#include <ghostsim/properties/report.hpp>

namespace ghostsim::properties {

/// Judges each copy of a value where it turns up. That it does turn up is for ghost-convergence,
/// client-view and persistence to say.
struct DataDomains {
    static constexpr std::string_view property = "data-domains";
    static constexpr EventSet events{Event::property_copy};

    static void on(const Fact& fact, const Census& census, const Report& report);
};

}  // namespace ghostsim::properties
