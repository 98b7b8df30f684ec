#include "handoff.hpp"

#include <ghostsim/catch2.hpp>

TEST_CASE("a transfer that comes late changes nothing") {
    CHECK_THAT(gs::replay(registry(), "slow_link.json"), gs::Passes());
}

TEST_CASE("generated runs and all short ones pass") {
    CHECK_THAT(gs::fuzz(registry(), 50), gs::Passes());
    CHECK_THAT(gs::explore(registry(), "world.json", 2), gs::Passes());
}
