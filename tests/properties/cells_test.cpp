#include <string>
#include <string_view>

#include <fmt/format.h>

#include <ghostsim/tests/properties/story.hpp>

namespace ghostsim::tests {

namespace {

constexpr std::string_view deletion = "cell-deletion";
constexpr std::string_view remove_cell = "B cell.add space=world; B cell.remove space=world";
constexpr std::string_view delete_cell = "B cell.delete space=world";

}  // namespace

TEST_CASE("cell-deletion: a cell waits for every acknowledgement") {
    Story story(
        "B cell.add space=world t=0; B cell.remove space=world awaiting=A,C; B cell.ack "
        "space=world from=C");
    fails(story.with(delete_cell), deletion,
          "B deleted its cell of world at 0.003 s, but should have waited for A to acknowledge the "
          "removal.");
    fails(story.with("B cell.ack space=cave from=A; B cell.delete space=world"), deletion,
          "waited for A");
    passes(story.with("B cell.ack space=world from=A; B cell.delete space=world; rest"));
}

TEST_CASE("cell-deletion: only a removed cell is deleted") {
    fails(Story("B cell.add space=world").with(delete_cell), deletion, "had not removed it");
    fails(Story("B cell.retire space=world").with(delete_cell), deletion, "had not removed it");
    passes(Story(remove_cell).with(delete_cell));
    fails(Story(remove_cell).then("B cell.add space=world").with(delete_cell), deletion,
          "had not removed it");
    fails(Story(remove_cell).then(delete_cell).with(delete_cell), deletion, "had not removed it");
}

TEST_CASE("cell-deletion: acknowledgements are multisets that outlast a revival but not the cell") {
    const std::string_view remove_and_delete =
        "B cell.remove space=world awaiting=A; B cell.delete space=world";
    Story story("B cell.add space=world");
    SECTION("early") {
        story.then("B cell.ack space=world from=A");
        passes(story.with(remove_and_delete));
        passes(story.then("B cell.remove space=world; B cell.add space=world")
                   .with(remove_and_delete));
        story.then("B cell.remove space=world; B cell.delete space=world; B cell.add space=world");
        fails(story.with(remove_and_delete), deletion, "waited for A");
    }
    SECTION("pending") {
        story.then(
            "B cell.remove space=world awaiting=A; B cell.add space=world; B cell.ack space=world "
            "from=A");
        fails(story.with(remove_and_delete), deletion, "waited for A");
        passes(story.then("B cell.ack space=world from=A").with(remove_and_delete));
    }
}

TEST_CASE("cell-deletion: the cell holds no real and no ghost") {
    Story story(remove_cell);
    SECTION("a real, and then the ghost that it leaves") {
        story.then("B real.gain create space=world; A ghost.create space=world");
        fails(story.with(delete_cell), deletion, "the real of hero was still in it");
        story.then("B real.lose offload to=A; A real.gain offload");
        fails(story.with(delete_cell), deletion, "the ghost of hero was still in it");
        passes(story.then("B ghost.delete").with(delete_cell));
    }
    SECTION("entities of other spaces and nodes") {
        story.then(
            "B real.gain create space=cave; A ghost.create space=world; B ghost.create "
            "entity=other space=cave");
        passes(story.with(delete_cell));
    }
    SECTION("an entity whose space the log leaves out") {
        fails(story.then("B real.gain create").with(delete_cell), deletion, "the real of hero");
        passes(story.then("B cell.add space=cave").with(delete_cell));
    }
}

TEST_CASE("cell-deletion: no real enters a deleted cell") {
    Story story(remove_cell);
    story.then(delete_cell);
    fails(story.with("B real.gain create space=world"), deletion, "but that was deleted");
    passes(story.with("B real.gain create space=cave"));
    passes(story.with("B cell.add space=world; B real.gain create space=world"));
}

TEST_CASE("cell-deletion: a message that names no space is not held against a cell") {
    passes(Story("B cell.add; B cell.remove; A send createGhost to=B").with("B cell.delete"));
}

TEST_CASE("cell-deletion: nothing is deferred on the node") {
    Story story(remove_cell);
    story.then("A deferred.add createEntity; B deferred.add createEntity entity=none");
    fails(story.with(delete_cell), deletion, "deferred messages");
    passes(story.then("B deferred.run createEntity entity=none").with(delete_cell));
}

TEST_CASE("cell-deletion: no ghost or real is on its way") {
    const std::string message = GENERATE("createGhost", "onload");
    Story story(remove_cell);
    story.then("B receive removeCell from=cellappmgr");
    story.then(
        fmt::format("A send {0} to=B space=cave; A send {0} to=C space=world; A send {0} to=B; A "
                    "send delGhost to=B space=world",
                    message));
    passes(story.with(delete_cell));
    story.then(fmt::format(
        "A send {0} to=B space=world; B receive {0} from=A space=cave; B receive {0} from=A",
        message));
    fails(story.with(delete_cell), deletion, "the " + message + " that A had sent to it");
    passes(story.with(fmt::format("B receive {} from=A space=world; {}", message, delete_cell)));
    passes(story.with(fmt::format("B receive {} from=A; {}", message, delete_cell)));
    fails(Story(remove_cell).then("A send onload to=B space=world").with(delete_cell), deletion,
          "still on the way");
}

TEST_CASE("cell-deletion: no real waits in a stored onload") {
    Story story(remove_cell);
    story.then("A real.gain create space=cave");
    SECTION("of an offload") {
        story.then(
            "A send onload to=B space=world; A real.lose offload to=B; B receive onload from=A "
            "space=world; B ghost.store onload from=A");
        fails(story.with(delete_cell), deletion, "the real of hero was waiting to enter it");
        passes(story.then("B ghost.discard onload from=A").with(delete_cell));
    }
    SECTION("of a teleport") {
        story.then(
            "A real.lose teleport to=B; B receive onloadTeleportedEntity from=A; B ghost.store "
            "createGhost from=A space=world");
        passes(story.with(delete_cell));
        story.then("B ghost.store onload from=A; B ghost.store createGhost from=A space=cave");
        fails(story.with(delete_cell), deletion, "in a stored onload from A");
        passes(story.then("B ghost.play onload from=A").with(delete_cell));
        fails(story.then("B ghost.store onload from=A").with(delete_cell), deletion,
              "stored onload");
    }
    SECTION("unless it is bound for another space") {
        story.then(R"(
            A real.lose teleport to=B; B ghost.store createGhost from=A space=world
            B receive onloadTeleportedEntity from=A; B ghost.store createGhost from=A space=cave
            B ghost.store createGhost from=C space=world; B ghost.store onload from=A)");
        passes(story.with(delete_cell));
    }
}

TEST_CASE("cell-deletion: a removed or retired cell goes in the end") {
    const Placement placement = GENERATE(Placement::automatic, Placement::manual);
    Story story("B cell.add space=world", {placement});
    passes(story.with("rest"));
    fails(story.with("B cell.retire space=world; rest"), deletion, "was retired at 0.002 s");
    fails(story.with("B cell.remove space=world; rest"), deletion, "since it is empty");
    fails(story.with("B cell.remove space=world awaiting=C; deadline"), deletion,
          "awaits an acknowledgement from C");
    passes(story.with("B cell.remove space=world; B cell.add space=world; rest"));
    passes(story.with("B cell.remove space=world; drained"));

    const auto when_inhabited =
        story.with("B real.gain create space=world; B cell.remove space=world; rest");
    if (placement == Placement::manual) {
        passes(when_inhabited);
    } else {
        fails(when_inhabited, deletion, "the real of hero is still in it");
    }
}

}  // namespace ghostsim::tests
