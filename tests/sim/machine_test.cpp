#include <ghostsim/tests/sim/toy.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::sim::toy {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a paused node gets its packets and timers only when it resumes") {
    World world = make_world({1ms, 1ms});
    set_timer(world, b, {.key = 1}, 10ms);
    world.set_paused(b, true);
    send_all(world, {a, b}, {1, 2});
    send_all(world, {a, c}, {3});
    run_for(world, 1s);
    CHECK(received(world, {a, b}).empty());
    CHECK(world.nodes()[index_of(b)].alarms.empty());
    CHECK(received(world, {a, c}) == Numbers{3});

    world.set_paused(b, false);
    run_for(world, 1s);
    CHECK(received(world, {a, b}) == Numbers{1, 2});
    CHECK(world.nodes()[index_of(b)].alarms.size() == 1);
}

TEST_CASE("a slow node is late for each packet and timer") {
    World world = make_world({1ms, 1ms});
    world.machine(b).lag = 50ms;
    set_timer(world, b, {.key = 1}, 10ms);
    send_all(world, {a, b}, {1});
    send_all(world, {b, a}, {2});
    run_for(world, 1s);
    CHECK(arrivals(world, {a, b}).at(0).at.value == 51ms);
    CHECK(arrivals(world, {b, a}).at(0).at.value == 1ms);
    CHECK(world.nodes()[index_of(b)].alarms.at(0).at.value == 60ms);
}

TEST_CASE("a crash can take a node's packets in flight, and no others") {
    World world = make_world({1ms, 1ms});
    send_all(world, {a, b}, {1});
    send_all(world, {b, a}, {2});
    world.lose_packets_from(a);
    run_for(world, 1s);
    CHECK(received(world, {a, b}).empty());
    CHECK(received(world, {b, a}) == Numbers{2});
}

TEST_CASE("a clock drifts and never jumps, and an alarm goes by it") {
    Machine machine;
    machine.drift_by(50'000, 10s);
    CHECK(machine.clock_at(10s) == 10s);
    CHECK(machine.clock_at(30s) == 31s);
    machine.drift_by(-333'333, 30s);
    CHECK(machine.clock_at(30s) == 31s);
    for (Time reading = 31s; reading < 31s + 50us; ++reading) {
        const Time when = machine.when_clock_reads(reading + 1s);
        CHECK(machine.clock_at(when) >= reading + 1s);
        CHECK(machine.clock_at(when - 1us) < reading + 1s);
    }
}

}  // namespace
}  // namespace ghostsim::sim::toy
