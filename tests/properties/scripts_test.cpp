#include <string>
#include <string_view>

#include <fmt/format.h>

#include <ghostsim/tests/properties/story.hpp>

namespace ghostsim::tests {

namespace {

constexpr std::string_view once = "call-once";
constexpr std::string_view callbacks = "callback-order";

constexpr std::string_view created = "A real.gain create handler=1; A callback __init__ handler=1";

std::string departure(std::string_view cause) {
    return fmt::format(
        "A callback onLeavingCell; A reals.leave; A real.lose {} to=B; A callback onLeftCell",
        cause);
}

}  // namespace

TEST_CASE("call-once: a call to a living real runs exactly once") {
    const std::string route =
        GENERATE("base-to-cell", "cell-to-base", "app-to-base", "mailbox", "local");
    Story story("A real.gain create version=0; B call.send hit id=1 route=" + route);
    fails(story.with("rest"), once,
          "Call 1 (hit) to hero, sent from B at 0.002 s, should have run");
    passes(story.then("A call.run hit id=1").with("rest"));
    fails(story.with("A call.run hit id=1"), once, "had already run once");
}

TEST_CASE("call-once: destruction releases calls to the cell, which may still run once") {
    const std::string route = GENERATE("base-to-cell", "mailbox");
    const std::string send = "B call.send hit id=1 route=" + route;
    Story story("A real.gain create");
    SECTION("sent before") {
        story.then(send).then("A real.lose destroy");
    }
    SECTION("sent after") {
        story.then("A real.lose destroy").then(send);
    }
    passes(story.then("A real.gain create").with("rest"));
    passes(story.then("A call.run hit id=1").violations());
    fails(story.with("A call.run hit id=1"), once, "had already run once");
}

TEST_CASE("call-once: calls to the Base outlive the real") {
    const std::string route = GENERATE("cell-to-base", "app-to-base");
    Story story("A real.gain create; A call.send hit id=1 route=" + route);
    fails(story.with("A real.lose destroy; rest"), once, "should have run");
}

TEST_CASE("call-once: a call sent during a creation is owed if that succeeds") {
    Story story("base base.create; base call.send hit id=1 route=base-to-cell");
    fails(story.with("A real.gain create; rest"), once, "should have run");
    passes(story.with("A real.gain create; A call.run hit id=1; rest"));
    passes(story.with("A real.gain create; A real.lose destroy; rest"));
    passes(story.with(
        "base callback onCreateCellFailure; base base.create; A real.gain create; rest"));
}

TEST_CASE("call-once: a mailbox from an earlier life promises nothing") {
    Story story("A real.gain create version=0; A real.lose destroy; A real.gain create version=1");
    passes(story.with("B call.send hit id=1 route=mailbox version=0; rest"));
    fails(story.with("B call.send hit id=1 route=mailbox version=1; rest"), once,
          "should have run");
}

TEST_CASE("call-once: a mailbox call is excused only by a drop where a route has expired") {
    const std::string call = "B call.send hit id=1 route=mailbox; ";
    const std::string drop = "C discard runScriptMethod; rest";
    Story story("A real.gain create; C route.expire");
    passes(story.with(call + drop));
    fails(story.with(call + "rest"), once, "Call 1");
    fails(story.with(call + "B discard runScriptMethod; rest"), once, "Call 1");
    fails(story.with("base call.send hit id=1 route=base-to-cell; " + drop), once, "Call 1");
    fails(story.with("A real.lose offload; C real.gain offload; " + call + drop), once, "Call 1");
}

TEST_CASE("call-once: a released call may run after it has been forgotten") {
    Story story("A real.gain create; A real.lose destroy");
    for (int id = 1; id <= 100; ++id) {
        story.then(fmt::format("B call.send hit id={} route=mailbox", id));
    }
    passes(story.with("A call.run hit id=1; A call.run hit id=100"));
    fails(story.with("A call.run hit id=100; A call.run hit id=100"), once, "already run");
}

TEST_CASE("call-once: a log may lack reals, sends or ids") {
    fails(Story().with("B call.send hit id=1 route=mailbox; rest"), once, "should have run");
    passes(Story().with("A call.run hit id=2; A call.run hit id=1; rest"));
    fails(Story().with("A call.run hit id=2; A call.run hit id=2"), once, "already run");
    passes(Story().with("B call.send hit; A call.run hit; A call.run hit; rest"));
}

TEST_CASE("call-order: calls on one ordered route do not overtake each other") {
    const auto swapped = [](std::string_view first, std::string_view second,
                            std::string_view sender) {
        return Story().with(fmt::format(R"(
            A call.send first id=1 route={0}; {2} call.send second id=2 route={1}
            C call.run second id=2 route={1}; C call.run first id=1 route={0})",
                                        first, second, sender));
    };
    fails(swapped("base-to-cell", "base-to-cell", "A"), "call-order",
          "Call 1 (first) to hero ran on C at 0.004 s, but should have run before call 2 (second)");
    fails(swapped("cell-to-base", "cell-to-base", "B"), "call-order", "cell-to-base");
    fails(swapped("app-to-base", "app-to-base", "A"), "call-order", "app-to-base");
    passes(swapped("app-to-base", "app-to-base", "B"));
    passes(swapped("cell-to-base", "app-to-base", "A"));
    passes(swapped("base-to-cell", "cell-to-base", "A"));
    passes(swapped("mailbox", "mailbox", "A"));
    passes(swapped("local", "local", "A"));
    passes(
        Story().with("A call.run m id=2 route=base-to-cell entity=other; A call.run m id=1 "
                     "route=base-to-cell; A call.run m id=3 route=base-to-cell"));
}

TEST_CASE("callback-order: leaving is announced before and after") {
    Story story(created);
    passes(story.with(departure("offload")));
    fails(story.with("A real.lose offload"), callbacks,
          "onLeavingCell should have run for hero on A before the real left at 0.003 s, but did "
          "not.");
    fails(story.with("A callback onLeavingCell handler=2; A real.lose offload handler=3"),
          callbacks, "onLeavingCell should have run");
    fails(story.with("A reals.leave; A callback onLeavingCell"), callbacks,
          "before it left the cell's reals");
    fails(story.with("A callback onLeavingCell; A callback onLeftCell"), callbacks,
          "on the real, but should run only on a ghost");
    story.then("A callback onLeavingCell handler=2; A real.lose offload handler=2");
    fails(story.with("A callback onLeavingCell"), callbacks,
          "on a ghost, but should run only on the real");
    fails(story.with("A callback onLeftCell handler=3"), callbacks, "onLeftCell should have run");
    fails(story.with(
              "B callback onEnteringCell; B real.gain offload; B callback onEnteredCell; rest"),
          callbacks, "onLeftCell should have run");
    fails(story.with("A callback onLeftCell; A callback onLeftCell"), callbacks,
          "had not just left");
}

TEST_CASE("callback-order: arriving is announced before and after") {
    Story story(created);
    story.then(departure("offload"));
    fails(story.with("B real.gain offload"), callbacks, "onEnteringCell should have run");
    story.then("B callback onEnteringCell");
    fails(story.with("B callback onEnteredCell"), callbacks, "where it is not real");
    story.then("B real.gain offload");
    fails(story.with("rest"), callbacks, "onEnteredCell should have run");
    fails(story.with("B callback onLeavingCell"), callbacks,
          "onEnteredCell should have come first");
    fails(story.with("B callback onEnteringCell"), callbacks, "should run only on a ghost");
    passes(story.then("B callback onEnteredCell").with("rest"));
    fails(story.with("B callback onEnteredCell"), callbacks, "had not just arrived");
}

TEST_CASE("callback-order: scripts may destroy or teleport from inside a callback") {
    Story story(created);
    passes(
        story.with("A callback onLeavingCell; A callback onDestroy; A reals.leave; A real.lose "
                   "destroy; rest"));
    story.then("A callback onLeavingCell").then(departure("teleport"));
    story.then("B callback onEnteringCell; B real.gain teleport; B callback onEnteredCell");
    passes(story.with("B callback onDestroy; B real.lose destroy; rest"));
    fails(story.with("B real.lose destroy"), callbacks, "onDestroy should have run");
    story.then("B callback onLeavingCell; B real.lose teleport; B callback onLeftCell");
    passes(story.violations());
    fails(story.with("B callback onTeleportSuccess"), callbacks, "on a ghost");
}

TEST_CASE("callback-order: a teleport ends in success, and a bounce in failure") {
    Story story(created);
    passes(story.with("A callback onTeleport; A update; A callback onTeleportSuccess; rest"));
    fails(story.with("A callback onTeleportFailure"), callbacks, "no teleport had just bounced");
    story.then(departure("teleport"));
    SECTION("success") {
        story.then("B ghost.create; B callback onGhostCreated");
        fails(story.with("B callback onTeleportSuccess"), callbacks, "on a ghost");
        story.then("B callback onEnteringCell; B real.gain teleport");
        fails(story.with("B callback onTeleportSuccess"), callbacks,
              "onEnteredCell should have come first");
        story.then("B callback onEnteredCell");
        passes(story.with("B callback onTeleportSuccess; rest"));
        fails(story.with("B callback onTeleportFailure"), callbacks,
              "no teleport had just bounced");
        fails(story.with("rest"), callbacks, "onTeleportSuccess should have run");
    }
    SECTION("failure") {
        story.then("A callback onEnteringCell; A real.gain bounce; A callback onEnteredCell");
        fails(story.with("rest"), callbacks, "onTeleportFailure should have run");
        passes(story.then("A callback onTeleportFailure").with("rest"));
        fails(story.with("A callback onTeleportFailure"), callbacks,
              "no teleport had just bounced");
    }
}

TEST_CASE("callback-order: ghost callbacks run while there is a ghost") {
    Story story(created);
    story.then("B ghost.create; B callback onGhostCreated");
    passes(story.with("B callback onGhostDestroyed; B ghost.delete; rest"));
    fails(story.with("B ghost.delete; B callback onGhostDestroyed"), callbacks,
          "where it has no ghost");
    fails(story.with("C callback onGhostCreated"), callbacks, "where it has no ghost");
    fails(story.with("A callback onGhostDestroyed"), callbacks, "on the real");
}

TEST_CASE("callback-order: onGetCell and onLoseCell alternate") {
    passes(
        Story().with("base callback onGetCell; base callback onLoseCell; base callback onGetCell"));
    fails(Story().with("base callback onGetCell; base callback onGetCell"), callbacks,
          "onLoseCell was next");
    fails(Story().with("base callback onLoseCell"), callbacks, "onGetCell was next");
}

TEST_CASE("callback-order: a callback is missing only from a log that has callbacks") {
    Story story("A real.gain create; A real.lose offload");
    passes(story.with("B real.gain offload; B real.lose destroy; rest"));
    fails(story.with("A callback onLeftCell"), callbacks, "onLeavingCell should have run");
    passes(Story().with("A callback onLeavingCell; A callback onLeftCell; rest"));
}

}  // namespace ghostsim::tests
