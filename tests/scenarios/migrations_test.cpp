#include <chrono>
#include <cstdint>
#include <string_view>

#include <ghostsim/scenarios/run/migration_log.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

/// Tells facts about one entity.
struct Logbook {
    static constexpr NodeId source{0};
    static constexpr NodeId target{1};

    void tell(Time t, NodeId node, Fact fact) {
        fact.t = t;
        fact.node = node;
        fact.entity = fact.event == Event::node_fence ? no_entity : EntityId{0};
        log.on(fact);
    }
    void tell(Time t, NodeId node, Event event, std::string_view name = {}, std::uint64_t id = 0) {
        tell(t, node, {.event = event, .name = name, .id = id});
    }
    void hop(Time t, Duration takes, std::string_view arrival, NodeId from = source) {
        tell(t, from, {.event = Event::real_lose, .name = cause::teleport, .bytes = 300});
        tell(t + takes, target, Event::real_gain, arrival);
    }
    void call(Event event, std::uint64_t id, NodeId node = source,
              std::string_view way = route::mailbox) {
        tell(1s, node, {.event = event, .route = way, .id = id});
    }

    MigrationLog log{0s};
};

TEST_CASE_METHOD(Logbook, "without migration facts, each move of the real is an attempt") {
    hop(1s, 10ms, cause::teleport);
    hop(2s, 20ms, cause::bounce);
    hop(3s, 900ms, cause::restore);
    tell(5s, target, Event::real_gain, cause::restore);
    tell(6s, target, Event::real_lose, cause::offload);
    CHECK(log.migrations().failures == 2);
    log.close(9s);

    const Migrations moves = log.migrations();
    CHECK(moves.attempts == 4);
    CHECK(moves.successes == 1);
    CHECK(moves.failures == 3);
    CHECK(moves.soft_rollbacks == 1);
    CHECK(moves.hard_rollbacks == 1);
    CHECK(moves.duration_ms.sum() == 930);
    CHECK(moves.freeze_ms.sum() == 930);
    CHECK(moves.snapshot_bytes.percentile(100) == 300);
}

TEST_CASE_METHOD(Logbook,
                 "an announced attempt lasts until its own end, though the next has begun") {
    tell(1000ms, source, Event::migration_begin, reason::border, 1);
    tell(1000ms, source, Event::preload_begin, {}, 1);
    tell(1250ms, source, Event::preload_done, {}, 1);
    tell(1300ms, source, Event::real_lose, cause::offload);
    tell(1320ms, source, {.event = Event::migration_snapshot, .bytes = 77});
    tell(1330ms, target, Event::real_gain, cause::offload);
    tell(1340ms, target, Event::migration_begin, reason::border, 2);
    CHECK(log.migrations().successes == 0);
    tell(1400ms, source, Event::migration_end, reason::done, 1);
    tell(1410ms, target, Event::migration_end, reason::soft_rollback, 1);
    tell(1440ms, target, Event::migration_end, reason::soft_rollback, 2);

    const Migrations moves = log.migrations();
    CHECK(moves.attempts == 2);
    CHECK(moves.successes == 1);
    CHECK(moves.soft_rollbacks == 1);
    CHECK(moves.duration_ms.sum() == 400 + 100);
    CHECK(moves.freeze_ms.sum() == 100);
    CHECK(moves.confirm_wait_ms.sum() == 80);
    CHECK(moves.snapshot_bytes.sum() == 77);
    CHECK(moves.preload_ms.sum() == 250);
}

TEST_CASE_METHOD(Logbook, "a hard rollback counts once, whichever of its facts comes first") {
    const bool is_open = GENERATE(false, true);
    const bool is_restored_first = GENERATE(false, true);
    for (const std::uint64_t id : {1, 2}) {
        if (is_open) {
            tell(1s, source, Event::migration_begin, reason::border, id);
        }
        if (is_restored_first) {
            tell(2s, target, Event::real_gain, cause::restore);
        }
        tell(2s, target, Event::migration_end, reason::hard_rollback, id);
        if (!is_restored_first) {
            tell(2s, target, Event::real_gain, cause::restore);
        }
    }
    CHECK(log.migrations().hard_rollbacks == 2);
    CHECK(log.migrations().failures == (is_open ? 2 : 0));
}

TEST_CASE_METHOD(Logbook, "a fenced node migrates nothing until it starts anew") {
    tell(1s, target, {.event = Event::node_fence, .peer = source});
    tell(2s, source, Event::migration_begin, reason::border, 1);
    CHECK(log.migrations().attempts == 0);
    log.on({.event = Event::node_start, .t = 3s, .node = source});
    tell(4s, source, Event::migration_begin, reason::border, 2);
    CHECK(log.migrations().attempts == 1);
}

TEST_CASE_METHOD(Logbook, "calls are lost, repeated or reordered") {
    for (const std::uint64_t id : {1, 2, 3, 4}) {
        call(Event::call_send, id);
    }
    call(Event::call_send, 5, target);
    call(Event::call_send, 6, source, route::local);
    call(Event::call_send, 7, source, route::broadcast);
    for (const std::uint64_t id : {6, 5, 2, 1, 1}) {
        call(Event::call_run, id);
    }
    call(Event::call_refuse, 3);

    const CallCounts calls = log.migrations().calls;
    CHECK(calls.lost == 1);
    CHECK(calls.repeated == 1);
    CHECK(calls.reordered == 1);
}

TEST_CASE_METHOD(Logbook, "an alert needs more than its threshold, in one window of one node") {
    for (int count = 0; count < 49; ++count) {
        hop(1s, 1500ms, cause::teleport);
    }
    hop(3s, 1ms, cause::bounce);
    CHECK(log.migrations().alerts.failure_rate == 0);
    CHECK(log.migrations().alerts.slow == 0);

    hop(4s, 1501ms, cause::bounce, target);
    hop(200s, 1ms, cause::bounce);
    CHECK(log.migrations().alerts.failure_rate == 2);
    CHECK(log.migrations().alerts.slow == 1);

    for (int count = 0; count < 8; ++count) {
        hop(201s, 1ms, cause::bounce);
    }
    hop(202s, 1ms, cause::restore);
    CHECK(log.migrations().alerts.hard_rollbacks == 0);
    hop(203s, 1ms, cause::restore);
    CHECK(log.migrations().alerts.hard_rollbacks == 1);

    tell(204s, source, Event::alert, reason::load);
    CHECK(log.migrations().alerts.load == 1);
    CHECK(log.migrations().alerts.late_message == 0);
}

}  // namespace
}  // namespace ghostsim::scenarios
