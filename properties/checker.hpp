#pragma once

#include <concepts>
#include <string_view>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/properties/census.hpp>
#include <ghostsim/properties/event_set.hpp>
#include <ghostsim/properties/report.hpp>

namespace ghostsim::properties {

/// A value that judges one `property`. It is shown only the facts of its `events`, each with the
/// census as it stood before that fact. Its books must suit sim/codec.hpp.
template <class T>
concept Checker = std::copyable<T> && requires(T checker, const Fact& fact, const Census& census,
                                               const Report& report) {
    { T::property } -> std::convertible_to<std::string_view>;
    { T::events } -> std::convertible_to<EventSet>;
    checker.on(fact, census, report);
};

}  // namespace ghostsim::properties
