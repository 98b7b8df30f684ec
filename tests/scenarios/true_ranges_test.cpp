#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/run/true_ranges.hpp>
#include <ghostsim/sim/random.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::scenarios {

TEST_CASE("the changes of range add up to who sees whom") {
    struct Figure {
        SpaceId space{};
        std::optional<Point> at;
        std::optional<Distance> radius;
    };
    constexpr Distance pace = 50 * metre;
    sim::Random random(1);
    WorldSpec world;
    world.entities.resize(12);
    world.entities[0].appeal_radius = 2 * pace;
    world.entities[1].is_server_only = true;
    std::vector<Figure> figures(world.entities.size());
    TrueRanges ranges(world);
    std::set<std::pair<EntityId, EntityId>> seen;
    std::size_t change_count = 0;

    for (int round = 0; round < 1500; ++round) {
        const auto id = id_at<EntityId>(random.below(figures.size()));
        Figure& figure = figures[index_of(id)];
        const std::uint64_t lot = random.below(20);
        if (lot < 3) {
            figure.radius = lot == 0 ? std::nullopt : std::optional(random.between(4, 7) * pace);
        } else if (lot == 3) {
            figure.at.reset();
        } else if (lot == 4 || !figure.at) {
            figure.space = id_at<SpaceId>(random.below(2));
            figure.at = Point{random.between(-12, 12) * pace, random.between(-6, 6) * pace};
        } else {
            figure.at =
                *figure.at + Point{random.between(-1, 1) * pace, random.between(-1, 1) * pace};
        }
        for (const TrueRanges::Change& change :
             lot < 3 ? ranges.look(id, figure.radius) : ranges.move(id, figure.space, figure.at)) {
            const std::pair pair(change.viewer, change.seen);
            REQUIRE((change.is_in_range ? seen.insert(pair).second : seen.erase(pair) == 1));
            ++change_count;
        }

        std::set<std::pair<EntityId, EntityId>> expected;
        for (std::size_t viewer = 0; viewer < figures.size(); ++viewer) {
            for (std::size_t other = 0; other < figures.size(); ++other) {
                const Figure& near = figures[viewer];
                const Figure& far = figures[other];
                const EntitySpec& spec = world.entities[other];
                if (viewer != other && !spec.is_server_only && near.radius && near.at && far.at &&
                    near.space == far.space &&
                    is_within_square(*far.at, *near.at, *near.radius + spec.appeal_radius)) {
                    expected.emplace(id_at<EntityId>(viewer), id_at<EntityId>(other));
                }
            }
        }
        REQUIRE((seen == expected));
    }
    CHECK(change_count > 300);
}

}  // namespace ghostsim::scenarios
