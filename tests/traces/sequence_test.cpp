#include <ghostsim/model/input_error.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/traces/sequence_stories.hpp>

namespace ghostsim::tests {
namespace {

using namespace std::chrono_literals;
using traces::sequence::Diagram;
using traces::sequence::readable_diagram;

/// A letter for each stretch of the node's lifeline: absent, real, ghost, Base, still or down.
std::string shading_of(const Diagram& diagram, std::string_view node) {
    using traces::sequence::Health;
    const auto lifeline =
        std::ranges::find(diagram.lifelines, node, &traces::sequence::Lifeline::name);
    REQUIRE(lifeline != diagram.lifelines.end());
    std::string letters;
    for (const auto& shade : lifeline->shades) {
        letters += shade.health == Health::running ? "argb"[index_of(shade.role)]
                                                   : "-sd"[index_of(shade.health)];
    }
    return letters;
}

}  // namespace

TEST_CASE("the sequence view tells how ghostSetReal overtakes ghostSetNextReal") {
    const Story story = overtaking_story();
    CHECK(story_told(story) ==
          Sentences{"messages from A to C are held back", "A sends onload to B",
                    "A sends ghostSetNextReal to C",
                    "A offloads hero to B and is no longer its real", "B receives onload from A",
                    "B takes over hero from A", "B sends ghostSetReal to C",
                    std::string("C receives ghostSetReal from B and stores it; ") +
                        "it has overtaken ghostSetNextReal from A",
                    "messages from A to C are no longer held", "C receives ghostSetNextReal from A",
                    "the ghost of hero on C expects B as its next real",
                    "C replays the stored ghostSetReal from B"});
    const Diagram diagram = readable_diagram(story.trace, {});
    CHECK(diagram.rows.at(2).is_overtaken);
    CHECK_FALSE(diagram.rows.at(1).is_overtaken);
    CHECK(diagram.lifelines.at(0).holdings == Sentences{"real: hero"});
    CHECK(shading_of(diagram, "A") == "rrrrggggggggg");
    CHECK(shading_of(diagram, "B") == "ggggggrrrrrrr");
    std::string buffer;
    std::string link;
    for (const auto& shade : diagram.lifelines.at(2).shades) {
        buffer += shade.is_storing ? 's' : '-';
        link += shade.is_cut_off ? 'c' : '-';
    }
    CHECK(buffer == "--------ssss-");
    CHECK(link == "-cccccccc----");
}

TEST_CASE("messages that only race, or keep their order, overtake nothing") {
    Story story;
    const auto first = story.send("A", "first", "C");
    const auto second = story.send("A", "second", "C");
    story.wait();
    story.receive(story.send("B", "unrelated", "C"));
    story.receive(first);
    story.receive(second);
    CHECK(std::ranges::none_of(readable_diagram(story.trace, {}).rows,
                               &traces::sequence::Row::is_overtaken));
}

TEST_CASE("a lifeline shows a pause, a crash and a restore, even those before the picture") {
    Story story;
    story.set_up("A", {"B"});
    for (const Event event : {Event::node_pause, Event::node_wake, Event::node_crash}) {
        befall(story, "A", event);
    }
    story.wait();
    story.add("B", Event::real_gain, cause::restore);
    befall(story, "A", Event::node_start);
    CHECK(shading_of(readable_diagram(story.trace, {}), "A") == "rsrdda");
    const Diagram later = readable_diagram(story.trace, {.from = story.trace.facts.back().t});
    CHECK(shading_of(later, "A") == "dda");
    CHECK(shading_of(later, "B") == "grr");
    CHECK(later.lifelines.front().holdings.empty());
}

TEST_CASE("the links that one step cuts make one row") {
    Story story;
    for (const Event event : {Event::link_cut, Event::link_heal}) {
        for (const std::string_view other : {"B", "C"}) {
            befall(story, "A", event, reason::partition, other);
            befall(story, other, event, reason::partition, "A");
        }
        story.wait();
    }
    CHECK(story_told(story) ==
          Sentences{"a partition begins: nothing passes between A and B, C",
                    "the partition heals: messages pass again between A and B, C"});
}

TEST_CASE("the sequence view puts a log with skewed clocks in causal order") {
    Story story;
    story.trace.has_global_clock = false;
    story.add("A", Event::real_gain, cause::create);
    story.add("A", Event::receive, "Takeover", "B").id = 1;
    story.add("A", Event::real_lose, cause::offload);
    story.wait();
    story.add("B", Event::real_gain, cause::offload);
    story.add("B", Event::send, "Takeover", "A").id = 1;
    CHECK(story_told(story) == Sentences{"A creates hero as a real", "B takes over hero",
                                         "B sends Takeover to A", "A receives Takeover from B",
                                         "A offloads hero and is no longer its real"});
}

TEST_CASE("like messages fold, but not across a change of role or of fate") {
    Story story;
    story.set_up("A", {"B"});
    const auto walk = [&story](int steps, bool is_stored) {
        for (int step = 0; step < steps; ++step) {
            const auto id = story.send("A", "move", "B");
            story.add("A", Event::packet_drop, "move", "B").id = id;
            story.receive(id);
            story.add("B", is_stored ? Event::ghost_store : Event::ghost_update,
                      is_stored ? "move" : "", "A");
        }
    };
    walk(57, false);
    walk(3, true);
    story.add("A", Event::haunt_remove, "", "B");
    walk(4, true);
    CHECK(story_told(story) == Sentences{"A sends move x 57 to B (57 dropped, 0 resent)",
                                         "B receives move x 57 from A",
                                         "A sends move x 3 to B (3 dropped, 0 resent)",
                                         "B receives move x 3 from A and stores them",
                                         "A sends move x 4 to B (4 dropped, 0 resent)",
                                         "B receives move x 4 from A and stores them"});
}

TEST_CASE("messages share an arrow only if they travel together to no effect") {
    Story story;
    const auto ids = {story.send("A", "one", "B"), story.send("A", "two", "B"),
                      story.send("A", "three", "B")};
    story.wait();
    for (const auto id : ids) {
        story.add("B", Event::receive, story.trace.facts.at(id - 1).name, "A").id = id;
    }
    story.add("B", Event::ghost_delete);
    CHECK(story_told(story) == Sentences{"A sends one, two to B", "A sends three to B",
                                         "B receives one, two from A", "B receives three from A",
                                         "B deletes its ghost of hero"});
}

TEST_CASE("two of a kind stay apart, and a message that is answered keeps its arrow") {
    Story story;
    story.receive(story.send("A", "ask", "B"));
    story.receive(story.send("A", "ask", "B"));
    CHECK(story_told(story).size() == 4);

    const auto first = story.send("A", "one", "B");
    const auto second = story.send("A", "two", "B");
    story.add("B", Event::receive, "one", "A").id = first;
    story.send("B", "reply", "A");
    story.add("B", Event::receive, "two", "A").id = second;
    CHECK(tells(story_told(story), "B receives one from A"));
}

TEST_CASE("a message that was acted on is not the one that is discarded after it") {
    Story story;
    story.receive(story.send("base", "call", "A"));
    story.add("A", Event::call_run, "leave");
    story.add("A", Event::discard, "call", "base");
    CHECK(story_told(story) == Sentences{"base sends call to A", "A receives call from base",
                                         "A runs the call leave on hero",
                                         "A discards call from base"});
}

TEST_CASE("an arrow says what became of an end that it cannot show") {
    Story story;
    story.send("A", "lost", "B");
    story.receive(story.send("base", "call", "A"), "B");
    const auto slow = story.send("A", "slow", "B");
    story.wait();
    story.receive(slow);
    CHECK(tells(story_told(story), "A sends lost to B, which does not arrive"));
    CHECK(tells(story_told(story), "B receives call from base, by way of A"));
    CHECK(tells(story_told(story, {.until = 2ms}), "A sends slow to B, which arrives later"));
    CHECK(tells(story_told(story, {.from = 2ms}), "B receives slow from A, sent earlier"));
}

TEST_CASE("what the violation speaks of gets a row, though it is otherwise routine") {
    Story story;
    story.set_up("A", {});
    story.add("A", Event::callback, "onTimer");
    story.add("A", Event::callback, "onTeleportSuccess");
    CHECK(story_told(story).empty());
    story.violate("A", "onTeleportSuccess ran too soon");
    CHECK(story_told(story) ==
          Sentences{"A runs onTeleportSuccess for hero",
                    "some-property is violated: onTeleportSuccess ran too soon"});
}

TEST_CASE("a huge trace is cut, keeping what leads to the violation") {
    Story story = to_and_fro(200);
    const Diagram start = readable_diagram(story.trace, {});
    CHECK(start.rows.size() == 300);
    CHECK(start.cut ==
          "Cut: 1,100 later rows, up to 0.402 s, are not drawn. Choose a part with --entity, "
          "--node, --message, --from or --until.");

    story.violate("A", "it broke");
    const Diagram end = readable_diagram(story.trace, {});
    CHECK(end.rows.back().text == "some-property is violated: it broke");
    CHECK(end.headline == end.rows.back().text);
    CHECK(contains(end.cut, "earlier rows"));
    CHECK(contains(render_dot(story.trace, {}), "earlier rows"));
}

TEST_CASE("the sequence view draws the slice, says so, and draws everything if asked") {
    Story story = to_and_fro(1);
    story.violate("A", "hero is ill");
    story.entity = "victim";
    story.let_go("C", "D");
    story.violate("", "it is lost");
    std::swap(story.trace.violations[0], story.trace.violations[1]);
    CHECK(story_told(story) == Sentences{"C sends onload to D",
                                         "C offloads victim to D and is no longer its real",
                                         "some-property is violated: it is lost"});
    CHECK(readable_diagram(story.trace, {}).caption ==
          "Only what led to the violation is drawn; --all adds 10 facts. --all also shows 1 other "
          "violation.");

    const Diagram everything = readable_diagram(story.trace, {.draws_everything = true});
    CHECK(everything.lifelines.size() == 4);
    CHECK(everything.caption.empty());

    const Diagram hero = readable_diagram(story.trace, {.entities = {"hero"}});
    CHECK(hero.headline == "some-property is violated: hero is ill");
    CHECK(hero.lifelines.size() == 2);
    CHECK(contains(hero.caption, "hides 1 violation"));
}

TEST_CASE("filters by entity, node and message repeat, and refuse names that the trace lacks") {
    Story story = overtaking_story();
    for (const char* const entity : {"wolf", "bird"}) {
        story.entity = entity;
        story.add("D", Event::real_gain, cause::create);
    }
    CHECK(story_told(story, {.entities = {"wolf", "bird"}}).back() == "D creates bird as a real");
    CHECK_FALSE(
        tells(story_told(story, {.entities = {"wolf", "bird"}}), "B takes over hero from A"));

    CHECK(story_told(story, {.nodes = {"B"}}) == Sentences{"B receives onload from A",
                                                           "B takes over hero from A",
                                                           "B sends ghostSetReal to C"});
    const Diagram two = readable_diagram(story.trace, {.nodes = {"B", "C"}});
    CHECK(two.lifelines.size() == 2);
    CHECK(two.caption == "Nodes: only B, C.");

    const Sentences some =
        story_told(story, {.entities = {"hero"}, .messages = {"onload", "ghostSetNextReal"}});
    CHECK(tells(some, "A sends onload to B"));
    CHECK(tells(some, "C receives ghostSetNextReal from A"));
    CHECK_FALSE(tells(some, "B sends ghostSetReal to C"));
    CHECK_FALSE(tells(some, "C replays the stored ghostSetReal from B"));

    CHECK_THROWS_WITH(story_told(story, {.nodes = {"B", "Z"}}),
                      "the trace has no node \"Z\"; it has A, B, C, D");
    CHECK_THROWS_WITH(story_told(story, {.messages = {"offload"}}),
                      "the trace has no message \"offload\"; it has createGhost, "
                      "ghostSetNextReal, ghostSetReal, onload");
    CHECK_THROWS_AS(story_told(story, {.entities = {"hero", "nobody"}}), InputError);
}

}  // namespace ghostsim::tests
