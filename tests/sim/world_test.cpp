#include <functional>
#include <set>
#include <stdexcept>

#include <ghostsim/tests/sim/toy.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::sim::toy {
namespace {

using namespace std::chrono_literals;

/// Each timer's key, and the moment at which it fired.
using Firings = std::vector<std::pair<std::uint32_t, Time>>;

Firings firings(const World& world, NodeId node) {
    Firings found;
    for (const Alarm& alarm : world.nodes()[index_of(node)].alarms) {
        found.emplace_back(alarm.timer.key, alarm.at.value);
    }
    return found;
}

Bytes state_of(const World& world) {
    Bytes bytes;
    Writer writer(bytes);
    world.serialise(writer);
    return bytes;
}

/// Notes hop between the nodes for about half a second, over a network with every fault.
World busy_world(std::uint64_t seed, NetworkLevel level = NetworkLevel::packet) {
    World world = make_world({1ms, 20ms, percent(5), percent(5), percent(10)}, level, seed);
    for (int number = 0; number < 10; ++number) {
        send(world, {a, b}, {.number = number, .hops = 20});
    }
    return world;
}

TEST_CASE("timers fire once, by deadline and then in the order of arming") {
    World world = make_world();
    set_timer(world, a, {.key = 1}, 30ms);
    set_timer(world, a, {.key = 4}, 10ms);
    set_timer(world, a, {.key = 2}, 10ms);
    set_timer(world, a, {.key = 3}, 10ms);

    run_for(world, 29ms);
    CHECK(world.now() == 29ms);
    CHECK(firings(world, a) == Firings{{4, 10ms}, {2, 10ms}, {3, 10ms}});

    run_for(world, 1s);
    CHECK(firings(world, a) == Firings{{4, 10ms}, {2, 10ms}, {3, 10ms}, {1, 30ms}});
}

TEST_CASE("arming a timer again replaces it, on that node only") {
    const Duration wait = GENERATE(5ms, 50ms);
    World world = make_world();
    set_timer(world, a, {.key = 1}, 10ms);
    set_timer(world, b, {.key = 1}, 10ms);
    set_timer(world, a, {.key = 1}, wait);
    run_for(world, 1s);
    CHECK(firings(world, a) == Firings{{1, wait}});
    CHECK(firings(world, b) == Firings{{1, 10ms}});
}

TEST_CASE("a cancelled timer does not fire") {
    World world = make_world();
    set_timer(world, a, {.key = 1}, 10ms);
    set_timer(world, a, {.key = 2}, 20ms);
    world.act_on(a, [](Diary& /*diary*/, Context<Note>& context) {
        CHECK(context.is_armed({.key = 1}));
        context.cancel_timer({.key = 1});
        CHECK_FALSE(context.is_armed({.key = 1}));
    });
    run_for(world, 1s);
    CHECK(firings(world, a) == Firings{{2, 20ms}});
}

TEST_CASE("firing a kind of timer early runs the earliest of that kind, and disarms it") {
    World world = make_world();
    set_timer(world, a, {.kind = 7, .key = 1}, 30ms);
    set_timer(world, a, {.kind = 7, .key = 2}, 20ms);
    set_timer(world, a, {.kind = 8, .key = 3}, 10ms);

    CHECK_FALSE(world.fire(a, 9));
    CHECK_FALSE(world.fire(b, 7));
    CHECK(world.fire(a, 7));
    run_for(world, 1s);
    CHECK(firings(world, a) == Firings{{2, 0ms}, {3, 10ms}, {1, 30ms}});
}

TEST_CASE("a timer in the past is refused") {
    World world = make_world();
    run_for(world, 1s);
    CHECK_THROWS_AS(set_timer(world, a, {}, -1us), std::logic_error);
}

TEST_CASE("only work keeps the world from rest") {
    World world = make_world();
    set_timer(world, a, {.key = 1}, 1s);
    send(world, {a, b}, {.envelope = {.effort = Effort::housekeeping}});
    CHECK_FALSE(world.work_in_flight().has_value());

    send(world, {a, b}, {});
    CHECK(world.work_in_flight().has_value());
    run_for(world, 10ms);
    CHECK_FALSE(world.work_in_flight().has_value());
}

TEST_CASE("the seed decides which node goes first at one moment") {
    std::set<bool> outcomes;
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
        World world = make_world({}, NetworkLevel::packet, seed);
        set_timer(world, a, {}, 10ms);
        set_timer(world, b, {}, 10ms);
        REQUIRE(world.step(1s));
        outcomes.insert(firings(world, a).empty());
    }
    CHECK(outcomes.size() == 2);
}

TEST_CASE("a seed always gives the same run, and another seed gives another") {
    std::set<std::uint64_t> digests;
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        World first = busy_world(seed);
        World second = busy_world(seed);
        run_for(first, 10s);
        run_for(second, 10s);
        CHECK(first.digest() == second.digest());
        CHECK(state_of(first) == state_of(second));
        digests.insert(first.digest());
    }
    CHECK(digests.size() == 5);
}

TEST_CASE("a copied world goes on as the original would, and without it") {
    World original = busy_world(3, GENERATE(NetworkLevel::packet, NetworkLevel::link));
    run_for(original, 50ms);
    REQUIRE(original.work_in_flight().has_value());
    const Bytes at_copy = state_of(original);
    World twin = original;
    World disturbed = original;

    disturbed.hold(only(a, b));
    send(disturbed, {c, a}, {.hops = 5});
    run_for(disturbed, 30s);
    run_for(twin, 30s);
    CHECK(original.now() == 50ms);
    CHECK(state_of(original) == at_copy);

    run_for(original, 30s);
    CHECK(state_of(original) != at_copy);
    CHECK(state_of(original) == state_of(twin));
    CHECK(original.digest() == twin.digest());
    CHECK(original.digest() != disturbed.digest());
}

TEST_CASE("a world that is assigned keeps nothing of its past") {
    World original = busy_world(3);
    run_for(original, 50ms);
    World reused = busy_world(4, NetworkLevel::link);
    reused.hold(only(b, c));
    run_for(reused, 200ms);

    reused = original;
    run_for(reused, 30s);
    run_for(original, 30s);
    CHECK(state_of(reused) == state_of(original));
    CHECK(reused.digest() == original.digest());
}

TEST_CASE("delivering on a lane hands over its packets and no others") {
    World world = make_world({}, NetworkLevel::link);
    send_all(world, {a, b}, {1, 2});
    send(world, {a, b}, {.number = 3, .envelope = {.channel = 1}});
    send_all(world, {c, b}, {4});
    REQUIRE(world.busy_lanes().size() == 3);

    world.deliver_on(world.busy_lanes().front(), 1);
    CHECK(received(world, {a, b}) == Numbers{1});
    world.deliver_on(world.busy_lanes().front(), std::nullopt);
    CHECK(received(world, {a, b}) == Numbers{1, 2});
    CHECK(world.busy_lanes().size() == 2);
}

TEST_CASE("the serialisation leaves out the clock, the seed, ids and the order between channels") {
    World early = make_world();
    send(early, {a, b}, {.number = 1});
    send(early, {a, b}, {.number = 2, .envelope = {.channel = 1}});
    send(early, {b, c}, {.number = 3});
    set_timer(early, a, {.key = 1}, 1s);

    World late = make_world({}, NetworkLevel::packet, 2);
    run_for(late, 5s);
    set_timer(late, a, {.key = 1}, 2s);
    send(late, {b, c}, {.number = 3});
    send(late, {a, b}, {.number = 2, .envelope = {.channel = 1}});
    send(late, {a, b}, {.number = 1});
    CHECK(state_of(early) == state_of(late));

    run_for(early, 10s);
    run_for(late, 10s);
    REQUIRE(received(late, {b, c}) == Numbers{3});
    CHECK(serialise(early.nodes()[index_of(c)]) == serialise(late.nodes()[index_of(c)]));
}

TEST_CASE("the serialisation sees nodes, traffic and timers") {
    std::set<Bytes> states;
    const auto is_new_state = [&](const std::function<void(World&)>& change) {
        World world = make_world();
        change(world);
        return states.insert(state_of(world)).second;
    };
    const auto after_sending = [](Link link, const Numbers& numbers) {
        return [=](World& world) { send_all(world, link, numbers); };
    };
    const auto after_arming = [](NodeId node, Duration first, Duration second) {
        return [=](World& world) {
            set_timer(world, node, {.key = 1}, first);
            set_timer(world, node, {.key = 2}, second);
        };
    };
    REQUIRE(is_new_state(after_sending({a, b}, {})));
    CHECK(is_new_state(after_sending({a, b}, {1, 2})));
    CHECK(is_new_state(after_sending({a, b}, {1, 3})));
    CHECK(is_new_state(after_sending({a, b}, {2, 1})));
    CHECK(is_new_state(after_sending({a, c}, {1, 2})));
    CHECK(is_new_state(after_arming(a, 1s, 2s)));
    CHECK(is_new_state(after_arming(a, 2s, 1s)));
    CHECK(is_new_state(after_arming(b, 1s, 2s)));
    CHECK(is_new_state([](World& world) {
        send_all(world, {a, b}, {1, 2});
        run_for(world, 1s);
    }));
}

}  // namespace
}  // namespace ghostsim::sim::toy
