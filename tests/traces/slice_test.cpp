#include <utility>

#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/traces/sequence_stories.hpp>
#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/sentence.hpp>
#include <ghostsim/traces/slice.hpp>

namespace ghostsim::tests {
namespace {

/// The facts after set-up that are not in the slice.
Sentences left_out_of(const Story& story) {
    const std::vector<bool> slice = traces::causal_slice(story.trace);
    Sentences sentences;
    for (std::size_t index = 0; index < slice.size(); ++index) {
        const Fact& fact = story.trace.facts.at(index);
        if (!slice[index] && fact.t >= story.trace.start) {
            sentences.push_back(traces::sentence(fact, story.trace.names));
        }
    }
    return sentences;
}

/// A message about no entity, sent and received.
void pass_word(Story& story, std::string_view from, std::string_view word, std::string_view to) {
    const std::string entity = std::exchange(story.entity, "");
    story.receive(story.send(from, word, to));
    story.entity = entity;
}

}  // namespace

TEST_CASE("without a violation, the slice is everything") {
    CHECK(left_out_of(overtaking_story()).empty());
}

TEST_CASE("the slice of a lost entity leaves out other entities, chatter and idle ghosts") {
    Story story;
    story.set_up("A", {"B", "C"});
    story.entity = "wolf";
    story.add("A", Event::update);
    story.entity = "hero";
    pass_word(story, "A", "heartbeat", "B");
    story.receive(story.send("A", "ghostSetNextReal", "C"));
    story.add("C", Event::ghost_handover, "", "B");
    const auto onload = story.let_go("A", "B");
    story.add("A", Event::packet_drop, "onload", "B").id = onload;
    story.wait();
    befall(story, "", Event::rest);
    story.violate("A", "hero is lost");
    CHECK(left_out_of(story) == Sentences{"A changes wolf", "A sends heartbeat to B",
                                          "B receives heartbeat from A",
                                          "A sends ghostSetNextReal for hero to C",
                                          "C receives ghostSetNextReal for hero from A",
                                          "the ghost of hero on C expects B as its next real"});
}

TEST_CASE("the slice of a leaked ghost has that ghost's past, and no other ghost's") {
    Story story;
    story.set_up("A", {});
    for (const std::string_view node : {"B", "C"}) {
        story.receive(story.send("A", "createGhost", node));
        story.add(node, Event::ghost_create, "", "A");
    }
    story.wait();
    story.violate("C", "nobody knows of it");
    CHECK(left_out_of(story) == Sentences{"A sends createGhost for hero to B",
                                          "B receives createGhost for hero from A",
                                          "B creates a ghost of hero from A"});
}

TEST_CASE("the slice of a restore has the partition and the news of the death") {
    Story story;
    story.set_up("A", {});
    befall(story, "A", Event::link_cut, reason::partition, "mgr");
    befall(story, "Y", Event::link_cut, reason::partition, "Z");
    befall(story, "Z", Event::node_crash);
    story.wait();
    befall(story, "mgr", Event::death_declare, reason::timeout, "A");
    pass_word(story, "mgr", "geometry", "B");
    pass_word(story, "mgr", "death", "base");
    story.receive(story.send("base", "createEntity", "B"));
    story.add("B", Event::real_gain, cause::restore);
    story.violate("B", "two reals");
    story.wait();
    story.add("A", Event::update);
    CHECK(left_out_of(story) == Sentences{"the link from Y to Z is cut (partition)", "Z crashes",
                                          "mgr sends geometry to B", "B receives geometry from mgr",
                                          "A changes hero"});
}

TEST_CASE("a message that came to nothing is in the slice of a violation at rest") {
    Story story;
    story.set_up("A", {});
    story.receive(story.send("base", "createEntity", "B"));
    story.wait();
    story.violate("A", "it is lost");
    CHECK(left_out_of(story).size() == 2);
    befall(story, "", Event::rest);
    CHECK(left_out_of(story).empty());
}

TEST_CASE("a message on its way is in the slice if it is overdue, or carries the real") {
    Story story;
    story.set_up("A", {"B"});
    story.send("A", "overdue", "B");
    for (int turn = 0; turn < 3; ++turn) {
        story.wait();
    }
    story.send("A", "fresh", "B");
    story.let_go("A", "C");
    story.violate("A", "oh");
    CHECK(left_out_of(story) == Sentences{"A sends fresh for hero to B"});
}

TEST_CASE("the slice has a crash whose news led on, though the entity never was there") {
    Story story;
    story.set_up("A", {});
    befall(story, "Z", Event::node_crash);
    story.wait();
    befall(story, "mgr", Event::death_declare, reason::daemon, "Z");
    pass_word(story, "mgr", "death", "base");
    befall(story, "base", Event::death_notice, "", "Z");
    story.add("base", Event::base_reset);
    story.violate("A", "it was given up");
    CHECK(left_out_of(story).empty());
}

TEST_CASE("at rest, the slice has the end of the ghost that a former real left") {
    Story story;
    story.set_up("A", {"B"});
    story.receive(story.let_go("A", "B"));
    story.add("B", Event::real_gain, cause::offload, "A");
    story.receive(story.send("B", "delGhost", "A"));
    story.add("A", Event::ghost_delete);
    story.violate("B", "it is lost");
    CHECK(left_out_of(story).size() == 3);
    befall(story, "", Event::rest);
    CHECK(left_out_of(story).empty());
}

TEST_CASE("of many rounds of one message, the slice keeps the last") {
    Story story;
    story.set_up("A", {});
    for (int round = 0; round < 3; ++round) {
        pass_word(story, "A", "marker", "B");
        pass_word(story, "B", "marker", "A");
    }
    story.add("A", Event::real_lose, cause::destroy);
    story.violate("A", "too soon");
    CHECK(left_out_of(story).size() == 10);
}

TEST_CASE("the slice follows a rider's vehicle, and an entity that the violation names") {
    Story story;
    for (const char* const entity : {"ship", "wolf", "wol", "hero"}) {
        story.entity = entity;
        story.add("A", Event::real_gain, cause::create);
    }
    story.add("A", Event::vehicle_board).other = EntityId{0};
    story.violate("B", "it does not see wolf.");
    CHECK(left_out_of(story) == Sentences{"A creates wol as a real"});
}

TEST_CASE("a violation about no entity is sliced by its node") {
    Story story;
    story.set_up("A", {"B"});
    befall(story, "C", Event::cell_add);
    story.send("A", "createGhost", "B");
    pass_word(story, "mgr", "removeCell", "B");
    befall(story, "B", Event::cell_delete);
    story.entity = "";
    story.violate("B", "too early");
    CHECK(left_out_of(story) == Sentences{"C gets a cell in a space"});
}

TEST_CASE("under per-node clocks, the slice goes by messages and not by time") {
    Story story;
    story.trace.has_global_clock = false;
    story.add("B", Event::real_gain, cause::create);
    story.violate("B", "two reals");
    story.wait();
    const auto news = story.send("B", "news", "A");
    story.wait();
    story.add("A", Event::real_gain, cause::create);
    story.receive(news);
    story.add("A", Event::real_lose, cause::destroy);
    CHECK(left_out_of(story) == Sentences{"B sends news for hero to A",
                                          "A receives news for hero from B",
                                          "A destroys the real of hero"});
}

TEST_CASE("a slice that has a receive has its send") {
    const Story story = nonsense_story(GENERATE(range(1U, 13U)));
    const std::vector<bool> slice = traces::causal_slice(story.trace);
    const std::vector<const Fact*> order = traces::causal_order(story.trace);
    const std::vector<std::size_t> sends = traces::sends_of(order);
    const auto is_kept = [&](std::size_t at) {
        return slice[order[at] - story.trace.facts.data()];
    };
    for (std::size_t position = 0; position < order.size(); ++position) {
        if (is_kept(position) && sends[position] != traces::no_position) {
            CHECK(is_kept(sends[position]));
        }
    }
    CHECK(std::ranges::count(slice, true) > 0);
    CHECK(std::ranges::count(slice, false) > 0);
}

}  // namespace ghostsim::tests
