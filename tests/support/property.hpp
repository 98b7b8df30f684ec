#pragma once

#include <string>
#include <utility>

#include <rapidcheck.h>

#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::tests {

/// Runs a RapidCheck property, and fails the Catch2 test if it does not hold. RapidCheck prints the
/// counterexample, and takes its seed from RC_PARAMS.
template <class Property>
void check_property(const std::string& description, Property&& property) {
    INFO(description);
    const bool holds = rc::check(description, std::forward<Property>(property));
    CHECK(holds);
}

/// Inside a property: a number from `least` to `most`, both included, that shrinks towards `least`.
inline int draw(int least, int most) {
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

}  // namespace ghostsim::tests
