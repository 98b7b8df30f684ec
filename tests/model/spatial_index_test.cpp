#include <map>
#include <set>
#include <utility>

#include <ghostsim/model/spatial_index.hpp>
#include <ghostsim/sim/random.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim {

TEST_CASE("the spatial index finds exactly what a full scan does") {
    sim::Random random(1);
    const auto any_point = [&] {
        return Point{random.between(-20, 20) * 5 * metre, random.between(-20, 20) * 5 * metre};
    };
    SpatialIndex index(GENERATE(0, 7, 30, 1000) * metre);
    std::map<EntityId, std::pair<SpaceId, Point>> places;
    std::size_t found_count = 0;
    for (int round = 0; round < 600; ++round) {
        const auto id = id_at<EntityId>(random.below(80));
        const auto old = places.extract(id);
        const auto& [space, at] = places[id] = {id_at<SpaceId>(random.below(2)), any_point()};
        if (old && old.mapped().first == space) {
            index.move(space, old.mapped().second, at, id);
        } else {
            if (old) {
                index.erase(old.mapped().first, old.mapped().second, id);
            }
            index.insert(space, at, id);
        }

        const Point centre = any_point();
        const Distance reach = random.between(0, 12) * 5 * metre;
        std::multiset<EntityId> expected;
        for (const auto& [other, where] : places) {
            if (where.first == space && is_within_square(where.second, centre, reach)) {
                expected.insert(other);
            }
        }
        std::multiset<EntityId> found;
        index.visit_within(space, square_around(centre, reach),
                           [&](EntityId other, Point) { found.insert(other); });
        REQUIRE(found == expected);
        found_count += found.size();
    }
    CHECK(found_count > 1000);
}

}  // namespace ghostsim
