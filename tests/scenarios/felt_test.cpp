#include <chrono>
#include <cstdint>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/run/experience.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

/// Tells facts about a player at the origin who looks 50 m far, and about one other entity.
struct Onlooker {
    static constexpr EntityId player{0};
    static constexpr EntityId other{1};

    Onlooker() {
        tell(0ms, {.event = Event::real_gain,
                   .entity = player,
                   .space = SpaceId{0},
                   .name = cause::create,
                   .at = Point{}});
        tell(0ms, {.event = Event::real_gain,
                   .entity = other,
                   .space = SpaceId{0},
                   .name = cause::create,
                   .at = Point{900 * metre, 0}});
        tell(0ms, {.event = Event::witness_range, .entity = player, .range = 50 * metre});
        experience.begin(0ms, views);
    }

    void tell(Time t, Fact fact) {
        fact.t = t;
        experience.on(fact);
    }
    void move(Time t, EntityId entity, Distance metres) {
        tell(t, {.event = Event::update, .entity = entity, .at = Point{metres * metre, 0}});
    }
    void show(Time t, Event event, std::uint64_t id = 0) {
        tell(t, {.event = event, .entity = other, .id = id, .other = player});
    }
    [[nodiscard]] Felt felt(Time t = 10s) const { return experience.felt(t, views); }

    WorldSpec world{.entities = {{.client = ClientStart::online}, {}}};
    std::vector<EntityView> views{2};
    Experience experience{world};
};

TEST_CASE("a percentile is the least value that so many do not exceed") {
    Distribution values;
    CHECK(values.percentile(99) == 0);
    for (std::uint64_t value = 200; value > 0; --value) {
        values.add(value);
    }
    CHECK(values.count() == 200);
    CHECK(values.percentile(50) == 100);
    CHECK(values.percentile(99) == 198);
    CHECK(values.percentile(100) == 200);
}

TEST_CASE("lateness runs from coming into range, whoever moves, to appearing or leaving again") {
    Onlooker story;
    story.move(1s, Onlooker::other, 51);
    story.move(2s, Onlooker::player, 1);
    CHECK(story.felt(2100ms).aoi_late_ms.percentile(100) == 100);
    SECTION("it appears") {
        story.show(2340ms, Event::view_create);
        CHECK(story.felt().aoi_missed == 0);
    }
    SECTION("it never does") {
        story.move(2340ms, Onlooker::other, 52);
        CHECK(story.felt().aoi_missed == 1);
    }
    CHECK(story.felt().aoi_late_ms.count() == 1);
    CHECK(story.felt().aoi_late_ms.percentile(50) == 340);
}

TEST_CASE("an entity is late again after a flicker, until a logout, and never while withheld") {
    Onlooker story;
    story.move(1s, Onlooker::other, 10);
    story.show(1s, Event::view_create);
    story.show(2s, Event::view_leave);
    SECTION("a logout") {
        story.tell(2500ms, {.event = Event::client_logout, .entity = Onlooker::player});
    }
    SECTION("withheld for a while") {
        const auto rule = [&](Time t, std::string_view flag) {
            story.tell(t, {.event = Event::witness_rule,
                           .entity = Onlooker::other,
                           .route = flag,
                           .other = Onlooker::player});
        };
        rule(2s, flags::withheld);
        story.move(3s, Onlooker::other, 100);
        story.move(4s, Onlooker::other, 10);
        rule(9500ms, flags::none);
    }
    CHECK(story.felt().aoi_late_ms.count() == 2);
    CHECK(story.felt().aoi_late_ms.percentile(100) == 500);
}

TEST_CASE("a flicker is a leave in range or before the create, and a repeat is an old call") {
    Onlooker story;
    story.move(1s, Onlooker::other, 10);
    story.show(2s, Event::view_create);
    for (const std::uint64_t call : {1, 2, 1, 2, 3}) {
        story.show(2s, Event::view_call, call);
    }
    CHECK(story.felt().repeated_events == 2);
    story.show(3s, Event::view_leave);
    CHECK(story.felt().view_flickers == 1);
    story.show(4s, Event::view_create);
    story.move(5s, Onlooker::other, 100);
    story.show(6s, Event::view_leave);
    CHECK(story.felt().view_flickers == 1);
    story.show(7s, Event::view_leave);
    CHECK(story.felt().view_flickers == 2);
}

TEST_CASE("an input waits until it or a later one applies, across a move or not") {
    Onlooker story;
    const auto input = [&](Time t, Event event, std::uint64_t id) {
        story.tell(t, {.event = event, .entity = Onlooker::player, .id = id});
    };
    input(1s, Event::input_send, 1);
    input(1010ms, Event::input_apply, 1);
    input(2s, Event::input_send, 2);
    story.tell(2005ms,
               {.event = Event::real_lose, .entity = Onlooker::player, .name = cause::offload});
    story.tell(2075ms, {.event = Event::real_gain,
                        .entity = Onlooker::player,
                        .name = cause::offload,
                        .at = Point{}});
    input(2100ms, Event::input_send, 3);
    input(2120ms, Event::input_apply, 3);
    story.views[0].client_bytes = 5000;

    const Felt felt = story.felt();
    CHECK(felt.input_delay_ms.count() == 3);
    CHECK(felt.input_delay_ms.percentile(50) == 20);
    CHECK(felt.move_input_delay_ms.count() == 1);
    CHECK(felt.move_input_delay_ms.percentile(50) == 120);
    CHECK(felt.ownerless_ms.percentile(100) == 70);
    CHECK(felt.client_bytes_per_s.percentile(100) == 500);
}

TEST_CASE("a restored entity was without an owner since its process crashed or stood still") {
    constexpr NodeId doomed{0};
    Onlooker story;
    const auto gain = [&](Time t, NodeId node, std::string_view why) {
        story.tell(t, {.event = Event::real_gain,
                       .entity = Onlooker::other,
                       .name = why,
                       .at = Point{},
                       .node = node});
    };
    gain(1s, doomed, cause::create);
    std::uint64_t expected_ms = 1030;
    SECTION("it crashes") {}
    SECTION("it stands still first") {
        story.tell(1500ms, {.event = Event::lease_expire, .node = doomed});
        expected_ms = 1530;
    }
    story.tell(2s, {.event = Event::node_crash, .node = doomed});
    gain(3030ms, NodeId{1}, cause::restore);
    CHECK(story.felt().ownerless_ms.percentile(100) == expected_ms);
}

}  // namespace

}  // namespace ghostsim::scenarios
