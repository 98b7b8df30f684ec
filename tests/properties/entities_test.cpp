#include <cstddef>

#include <fmt/format.h>

#include <ghostsim/tests/properties/story.hpp>

namespace ghostsim::tests {

TEST_CASE("single-real: a second real is a violation, and none in flight is not") {
    Story story("A real.gain create");
    fails(story.with("B real.gain offload"), "single-real",
          "hero became real on B at 0.002 s while still real on A");
    fails(story.with("A real.gain create"), "single-real", "still real on A");
    passes(story.with("A real.lose offload to=B"));
    passes(story.with("A real.lose offload to=B; B real.gain offload; rest"));
    passes(story.with("B real.gain create entity=other; rest"));
    CHECK(story.with("B real.gain offload; A real.lose offload to=B; rest").size() == 1);
}

TEST_CASE("entity-survival: a lost entity is reported first, and stops progress") {
    Story story(
        "A real.gain create; base base.route to=A; A haunt.add on=C; C ghost.create from=A");
    const auto violations = story.with("A real.lose teleport to=B; rest");
    fails(violations, "entity-survival", "hero is lost: it left A for B at 0.005 s");
    REQUIRE(violations.size() == 2);
    fails({violations[1]}, "progress", "The move of hero from A to B began at 0.005 s");
    fails(story.with("A real.lose teleport to=B t=1000; deadline t=2000"), "entity-survival",
          "is lost");
    fails(story.with("A real.lose teleport to=B t=1000; deadline t=1999"), "progress",
          "should have come to rest");
    fails(story.with("A real.lose crash; rest"), "entity-survival", "stopped being real on A");
    passes(story.with("A real.lose teleport to=B; A real.gain bounce; A haunt.add on=C; rest"));
}

TEST_CASE("entity-survival: only a creation follows destruction") {
    Story story("A real.gain create; A real.lose destroy");
    fails(story.with("B real.gain offload"), "entity-survival", "was destroyed on A at 0.002 s");
    passes(story.with("rest"));
    passes(story.with("B real.gain create; rest"));
}

TEST_CASE("entity-survival: a Base that asks for a creation gets an answer") {
    Story story(
        "A real.gain create entity=other; A callback __init__ entity=other; base base.create");
    fails(story.with("rest"), "entity-survival", "base asked at 0.003 s for hero to be created");
    passes(story.with("A real.gain create; rest"));
    passes(story.with("base callback onCreateCellFailure; rest"));
    passes(Story().with("base base.create; rest"));
}

TEST_CASE("base-route: at rest the route names the host, or nobody") {
    Story story("base base.create; A real.gain create; base base.route to=A");
    fails(story.with("A real.lose offload to=B; B real.gain offload; rest"), "base-route",
          "still sends to A, though the real has been on B");
    passes(story.with("A real.lose offload to=B; B real.gain offload; base base.route to=B; rest"));
    fails(story.with("base base.route to=none; rest"), "base-route", "has no cell mailbox");
    fails(story.with("A real.lose destroy; rest"), "base-route", "was destroyed on A");
    passes(story.with("A real.lose destroy; base base.route to=none; rest"));
    fails(story.with("base base.create entity=other; A real.gain create entity=other; rest"),
          "base-route", "the Base of other has no cell mailbox");
    passes(story.with("A real.gain create entity=other; rest"));
    passes(Story().with("base base.create; A real.gain create; rest"));
}

TEST_CASE("state-preserved: private state arrives as it left") {
    Story story("A real.gain create private_state=1; A real.lose offload to=B private_state=2");
    fails(story.with("B real.gain offload private_state=1"), "state-preserved",
          "differ from those with which it left A at 0.002 s");
    fails(story.with("A real.gain bounce private_state=1"), "state-preserved", "differ");
    passes(story.with("B real.gain offload private_state=2"));
    passes(story.with(
        "B real.gain offload; B real.lose offload; A real.gain offload private_state=3"));
}

TEST_CASE("state-preserved: an armed timer fires once, and on time") {
    Story story(
        "A real.gain create; A timer.add id=7 due=100; A real.lose offload; B real.gain offload");
    passes(story.with("B timer.fire id=7 t=100; rest"));
    fails(story.with("B timer.fire id=7 t=99"), "state-preserved", "not due until 0.100 s");
    fails(story.with("B timer.fire id=7 t=100; B timer.fire id=7"), "state-preserved",
          "Timer 7 of hero fired on B at 0.101 s without being armed");
    passes(
        story.with("B timer.fire id=7 t=100; B timer.add id=7 due=200; B timer.fire id=7 t=200"));
    fails(story.with("B timer.cancel id=7; B timer.fire id=7 t=100"), "state-preserved",
          "without being armed");
    fails(story.with("rest t=101"), "state-preserved", "neither fired nor cancelled");
    passes(story.with("rest t=100"));
    passes(story.with("B timer.cancel id=7; rest t=101"));
    passes(story.with("B real.lose destroy; A real.gain create; rest t=101"));
    passes(Story().with("A real.gain create; A timer.fire id=7"));
    passes(Story().with("A real.gain create; A timer.add id=7; rest"));
}

TEST_CASE("engine-assertion: every assertion is a violation") {
    fails(Story().with("B assertion INV-3: onload finds a ghost"), "engine-assertion",
          "B would stop at 0.001 s while handling hero, because an assertion fails (INV-3: onload "
          "finds a ghost).");
    fails(Story().with("B assertion INV-13 entity=none"), "engine-assertion",
          "B would stop at 0.001 s, because an assertion fails (INV-13).");
}

TEST_CASE("progress: a deadline says what is pending") {
    fails(Story().with("A deadline a packet is still unacknowledged"), "progress",
          "by 0.001 s, but a packet is still unacknowledged for hero on A.");
    fails(Story().with("A deadline a drain goes on entity=none"), "progress",
          "but a drain goes on on A.");
    fails(Story().with("deadline entity=none"), "progress", "but work is still pending.");
    passes(Story().with("rest; drained"));
}

TEST_CASE("a violation names its entity, node and time, once for each property and entity") {
    const Story story("A real.gain create; B real.gain create t=1204; C real.gain create");
    REQUIRE(story.violations().size() == 1);
    const Violation& violation = story.violations().front();
    CHECK(violation.entity == EntityId{0});
    CHECK(violation.node == NodeId{1});
    CHECK(violation.t == Time{1'204'000});
    CHECK(violation.recent_facts.empty());
}

TEST_CASE("a flood of one property hides no other") {
    Story story;
    for (int index = 0; index < 100; ++index) {
        story.then(
            fmt::format("A real.gain create entity=e{0}; A real.lose offload entity=e{0}", index));
    }
    story.then("B cell.remove space=world; rest");
    REQUIRE(story.violations().size() == 9);
    CHECK(story.violations()[4].property == "cell-deletion");
}

TEST_CASE("names stay text, and facts that name nobody are passed over") {
    fails(Story().with("{0} real.gain create entity=勇者{}; <&> real.gain create entity=勇者{}"),
          "single-real", "勇者{} became real on <&> at 0.002 s while still real on {0}");
    passes(
        Story().with("A real.gain create entity=none; A real.gain create entity=none; cell.delete; "
                     "send onload; rest"));
}

TEST_CASE("the books leave out times, handlers, message ids and the order of arrival") {
    const Story first(
        "A real.gain create handler=1; A send createGhost to=B id=1 space=world; B ghost.create; C "
        "ghost.create; A callback onLeavingCell handler=2");
    Story second(
        "A real.gain create handler=7 t=50; A send createGhost to=B id=9 space=world; C "
        "ghost.create; B ghost.create; A callback onLeavingCell handler=8");
    CHECK(first.books() == second.books());
    CHECK(first.books() != second.then("A haunt.add on=B").books());
}

TEST_CASE("the books do not grow with time") {
    Story story("A real.gain create version=1000");
    const auto books_after = [&](int first, int last) {
        for (int step = first; step <= last; ++step) {
            story.then(fmt::format(R"(
                A update version={0} state={0}; A haunt.add on=B; A haunt.remove on=B
                A call.send m id={0} route=mailbox version=0
                A timer.add id={0}; A timer.fire id={0}
                A send createGhost to=B space=world; B receive createGhost from=A space=world)",
                                   step));
        }
        return story.books().size();
    };
    const std::size_t early = books_after(1001, 1200);
    CHECK(books_after(1201, 1600) == early);
    passes(story.violations());
}

TEST_CASE("nothing is held against a forgotten entity, and the others are still judged") {
    const auto [facts, property] = GENERATE(table<std::string, std::string>({
        {"A real.gain create; A real.lose offload to=B", "entity-survival"},
        {"B call.send poke id=1 route=app-to-base", "call-once"},
        {"C section.declare id=1 space=world; C section.view space=world at=0,0", "streaming"},
    }));
    Story story(facts);
    fails(story.with("rest"), property, "hero");
    story.forget_hero();
    passes(story.with("rest"));

    Story with_other("A real.gain create entity=other");
    with_other.forget_hero();
    fails(with_other.with("B real.gain create entity=other"), "single-real", "still real on A");
}

}  // namespace ghostsim::tests
