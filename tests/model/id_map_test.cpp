#include <map>

#include <ghostsim/model/id_map.hpp>
#include <ghostsim/model/ids.hpp>
#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/random.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim {

TEST_CASE("an id map agrees with a plain map as it grows, empties and is copied") {
    constexpr std::uint64_t id_count = 60;
    sim::Random random(1);
    IdMap<EntityId, int> map;
    IdMap<EntityId, int> copy;
    std::map<EntityId, int> plain;
    for (int round = 0; round < 2400; ++round) {
        const auto id = id_at<EntityId>(random.below(id_count));
        if (round % 800 < 200) {
            map[id] = plain[id] = round;
        } else {
            map.erase(id);
            plain.erase(id);
        }
        copy = map;
        REQUIRE(sim::serialise(copy) == sim::serialise(plain));
        const auto sought = id_at<EntityId>(random.below(id_count));
        REQUIRE(map.contains(sought) == plain.contains(sought));
        REQUIRE(copy.contains(sought) == plain.contains(sought));
        if (plain.contains(sought)) {
            REQUIRE(map.at(sought) == plain.at(sought));
            REQUIRE(copy.find(sought) != map.find(sought));
        }
    }
}

}  // namespace ghostsim
