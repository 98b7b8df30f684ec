#include <string_view>

#include <fmt/format.h>

#include <ghostsim/tests/properties/story.hpp>

namespace ghostsim::tests {

namespace {

constexpr std::string_view order = "subsequence-order";
constexpr std::string_view convergence = "ghost-convergence";

constexpr std::string_view ghosted = R"(
    A real.gain create version=0 state=10
    A haunt.add on=B; B ghost.create from=A version=0 state=10
    A haunt.add on=C; C ghost.create from=A version=0 state=10)";

/// Version 1 is made on A and version 2 on B. The ghost on C has heard of neither.
constexpr std::string_view offloaded = R"(
    A update version=1 state=11; B ghost.update from=A version=1 state=11
    A real.lose offload to=B version=1; B real.gain offload from=A version=1 state=11
    B haunt.add on=A; B haunt.add on=C
    B update version=2 state=12; A ghost.update from=B version=2 state=12)";

}  // namespace

TEST_CASE("subsequence-order: the real's versions rise by one") {
    Story story(ghosted);
    passes(story.with("A update version=1; A update version=2"));
    fails(story.with("A update version=2"), order,
          "made version 2 at 0.006 s, but version 1 was next");
    fails(story.with("A update version=1; A update version=1"), order, "version 2 was next");
}

TEST_CASE("subsequence-order: a ghost applies each version once, in order, from its maker") {
    Story story(ghosted);
    story.then(offloaded);
    passes(
        story.with("C ghost.update from=A version=1 state=11; C ghost.update from=B version=2 "
                   "state=12; rest"));
    passes(story.with("C ghost.update version=1"));
    fails(story.with("C ghost.update from=B version=2 state=12"), order,
          "applied version 2 from B at 0.014 s, but version 1 was next");
    fails(story.with("A ghost.update from=B version=2 state=12"), order, "version 3 was next");
    fails(story.with("C ghost.update from=B version=1 state=11"), order, "was made on A");
    fails(story.with("C ghost.update from=A version=1 state=12"), order, "its state differs");
    fails(story.with("A ghost.update from=B version=3"), order, "only reached version 2");
    fails(story.with("D ghost.update from=A version=1"), order, "has no ghost of it");
    fails(story.with("B ghost.update from=A version=1"), order, "has no ghost of it");
}

TEST_CASE("subsequence-order: versions older than the window are checked for continuity only") {
    Story story(ghosted);
    for (int version = 1; version <= 129; ++version) {
        story.then(fmt::format("A update version={0} state={0}", version));
    }
    fails(story.with("B ghost.update from=A version=2 state=2"), order, "version 1 was next");
    story.then("B ghost.update from=C version=1 state=999");
    passes(story.with(
        "B ghost.update from=A version=2 state=2; D ghost.create version=129 state=129"));
    fails(story.with("B ghost.update from=A version=2 state=999"), order, "its state differs");
    fails(story.with("D ghost.create version=128 state=129"), order, "its state differs");
}

TEST_CASE("subsequence-order: a ghost is created from a version that exists, over nothing") {
    Story story(ghosted);
    story.then(offloaded);
    passes(story.with("D ghost.create from=A version=0 state=10"));
    fails(story.with("D ghost.create from=B version=3"), order, "only reached version 2");
    fails(story.with("D ghost.create from=A version=0 state=11"), order, "its state differs");
    fails(story.with("C ghost.create from=B version=2"), order, "over the ghost");
    fails(story.with("A ghost.create from=B version=2"), order, "over the ghost");
    fails(story.with("B ghost.create from=A version=1"), order, "over the real");
}

TEST_CASE("subsequence-order: a new real starts from a ghost with the latest state") {
    Story story(ghosted);
    story.then("A update version=1 state=11; A real.lose teleport to=B version=1");
    passes(story.with("B real.gain teleport version=1 state=11"));
    passes(story.with("A real.gain bounce version=1; A update version=2"));
    fails(story.with("B real.gain teleport version=0"), order,
          "should have started from version 1");
    fails(story.with("A real.gain bounce version=2"), order, "should have started from version 1");
    fails(story.with("B real.gain offload version=1 state=10"), order, "a state that differs");
    fails(story.with("D real.gain offload version=1"), order, "no ghost there");
    passes(Story().with("A real.gain create; A real.lose offload; D real.gain offload; rest"));
}

TEST_CASE("subsequence-order: a lifespan is applied whole") {
    Story story(ghosted);
    fails(story.with("C ghost.delete"), order, "no real had given up that haunt");
    passes(story.with("C ghost.delete teleport"));
    story.then("A update version=1; A haunt.remove on=C");
    fails(story.with("C ghost.delete"), order,
          "with version 0, but the real gave up that haunt at version 1");
    story.then("C ghost.update from=A version=1; C ghost.delete");
    passes(story.violations());
    fails(story.with("C ghost.create version=1; C ghost.delete"), order, "no real had given up");
    passes(Story().with("A real.gain create version=0; B ghost.create version=0; B ghost.delete"));
}

TEST_CASE("subsequence-order: lifespans may run out of order, however many there are") {
    Story story("A real.gain create version=0");
    for (int version = 1; version <= 100; ++version) {
        story.then(
            fmt::format("A haunt.add on=B; A update version={}; A haunt.remove on=B", version));
    }
    fails(
        story.with(
            "B ghost.create version=99; B ghost.delete; B ghost.create version=99; B ghost.delete"),
        order, "gave up that haunt");
    for (int version = 100; version >= 1; --version) {
        story.then(
            fmt::format("B ghost.create version={}; B ghost.update version={}; B ghost.delete",
                        version - 1, version));
    }
    passes(story.with("rest"));
}

TEST_CASE("subsequence-order: ghosts of an earlier life may linger") {
    Story story(ghosted);
    story.then(
        "A update version=1 state=11; A update version=2 state=12; A haunt.remove on=B; A "
        "haunt.remove on=C; A real.lose destroy");
    const std::string_view catch_up =
        "B ghost.update from=A version=1 state=11; B ghost.update from=A version=2 state=12; B "
        "ghost.delete";
    SECTION("when versions continue") {
        story.then("D real.gain create version=3 state=13");
        passes(story.with(catch_up));
        fails(story.with("B ghost.update from=A version=1 state=13"), order, "its state differs");
    }
    SECTION("when versions start again") {
        story.then("D real.gain create version=0 state=20; D update version=1 state=21");
        passes(story.with(catch_up));
        fails(story.with("E ghost.create version=1 state=11"), order, "its state differs");
    }
}

TEST_CASE("subsequence-order: a log without updates is checked as far as it goes") {
    Story story("A real.gain create version=0; A haunt.add on=B; B ghost.create version=4");
    passes(story.with("B ghost.update version=5; A haunt.remove on=B; B ghost.delete; rest"));
    fails(story.with("B ghost.update version=6"), order, "version 5 was next");
    passes(story.with("A real.lose offload; B real.gain offload version=5"));
    fails(story.with("A real.lose offload version=5; B real.gain offload version=4"), order,
          "should have started from version 5");
}

TEST_CASE("ghost-convergence: at rest the ghosts are the haunts, and up to date") {
    Story story(ghosted);
    passes(story.with("rest"));
    fails(story.with("A haunt.add on=D; rest"), convergence, "D has no ghost of hero");
    fails(story.with("A haunt.remove on=C; rest"), convergence,
          "C has a ghost of hero that the real on A does not know of");
    passes(story.with("A haunt.remove on=C; C ghost.delete; rest"));
    fails(story.with("A real.lose offload; B real.gain offload; B haunt.add on=C; rest"),
          convergence, "A has a ghost");
    fails(story.with("A real.lose offload; B real.gain offload; B haunt.add on=A; rest"),
          convergence, "C has a ghost");
    fails(story.then(offloaded).with("rest"), convergence,
          "on C is stuck at version 0, though the real on B has version 2");
    fails(story.with("deadline"), convergence, "is stuck");
}

TEST_CASE("ghost-convergence: states are compared even where the real's history is unknown") {
    Story story("A real.gain create; A real.lose offload; A real.gain bounce version=3 state=1");
    fails(story.with("B ghost.create version=3 state=2; rest"), convergence, "both have version 3");
    passes(story.with("B ghost.create version=3 state=1; rest"));
}

TEST_CASE("ghost-convergence: a teleport's source ghost must go") {
    Story story(R"(
        A real.gain create version=0; A update version=1; A haunt.add on=B
        A real.lose teleport to=B version=1
        B ghost.create from=A version=1; B real.gain teleport version=1; B haunt.remove on=A)");
    fails(story.with("rest"), convergence, "A has a ghost");
    passes(story.with("B update version=2; A ghost.delete; rest"));
}

TEST_CASE("ghost-convergence: destruction leaves no ghost, and draining no buffer") {
    Story story(ghosted);
    story.then("D ghost.store delGhost from=A; D ghost.store createGhost from=A");
    passes(story.with("rest"));
    fails(story.with("drained"), convergence, "though the world should be empty");
    story.then("A haunt.remove on=B; A haunt.remove on=C; A real.lose destroy; B ghost.delete");
    fails(story.with("rest"), convergence, "C still has a ghost of hero");
    fails(story.with("drained"), convergence, "C still has a ghost of hero");
    story.then("C ghost.delete");
    passes(story.with("rest"));
    fails(story.with("drained"), convergence, "D still stores 2 ghost messages for hero from A");
    story.then("D ghost.discard createGhost from=A; D ghost.play delGhost from=A");
    passes(story.with("drained"));
    fails(story.with("D ghost.store delGhost from=A; drained"), convergence,
          "stores 1 ghost message for");
}

TEST_CASE("ghost-convergence: a log may lack ghosts or haunts") {
    passes(Story().with("A real.gain create; A haunt.add on=B; rest"));
    passes(Story().with("A real.gain create; B ghost.create; rest"));
}

}  // namespace ghostsim::tests
