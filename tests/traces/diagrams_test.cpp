#include <random>

#include <fmt/core.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/traces/story.hpp>
#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/states/machine.hpp>

namespace ghostsim::tests {
namespace {

using namespace std::chrono_literals;
using Lines = std::vector<std::string>;
using traces::RenderOptions;
using traces::View;

/// The state machine in words: its edges, then where its violations stand.
Lines machine_of(const Story& story, const RenderOptions& options = {}) {
    const auto machine = traces::states::walked_machine(select(story.trace, options));
    Lines lines;
    for (const auto& [ends, edge] : machine.edges) {
        for (const auto& [cause, count] : edge.counts) {
            lines.push_back(fmt::format("{} > {}: {} x {}{}", info_of(ends.first).name,
                                        info_of(ends.second).name, cause, count,
                                        edge.is_violating ? " (red)" : ""));
        }
    }
    for (const auto& violation : machine.violations) {
        lines.push_back(
            fmt::format("red {}", violation.state ? info_of(*violation.state).name : ""));
    }
    return lines;
}

bool has(const Lines& lines, std::string_view line) {
    return std::ranges::find(lines, line) != lines.end();
}

/// What a plain `dot -Tsvg` makes of the view. It must not warn.
std::string svg_of(const traces::Trace& trace, View view) {
    const Scratch scratch;
    render_file(trace, {.view = view}, scratch / "in.dot");
    const std::string command =
        fmt::format("cd '{}' && dot -Tsvg in.dot >out.svg 2>errors", (scratch / "").string());
    CHECK(std::system(command.c_str()) == 0);
    CHECK(content_of(scratch / "errors").empty());
    return content_of(scratch / "out.svg");
}

Story zigzag(int moves) {
    Story story;
    story.set_up("A", {"B"});
    for (int move = 0; move < moves; ++move) {
        const std::string_view from = move % 2 == 0 ? "A" : "B";
        const std::string_view to = move % 2 == 0 ? "B" : "A";
        story.receive(story.offload(from, to));
        story.add(from, Event::ghost_follow, "", to);
    }
    return story;
}

}  // namespace

TEST_CASE("an offload walks the nine states, and set-up is not counted") {
    CHECK(machine_of(zigzag(1)) ==
          Lines{"RealOnSource > GhostPreparedOnDest: ghost made earlier x 1",
                "GhostPreparedOnDest > OffloadQueued: listed for offload x 1",
                "OffloadQueued > LeavingSource: onLeavingCell x 1",
                "LeavingSource > StreamingToDest: onload sent x 1",
                "StreamingToDest > GhostOnSource: source lets go x 1",
                "GhostOnSource > RealOnDest: onload handled x 1",
                "RealOnDest > AwaitGhostSetReal: ghostSetReal sent x 1",
                "AwaitGhostSetReal > GhostFollowingNewReal: ghostSetReal handled x 1",
                "GhostCreated > GhostBecameReal: onload handled x 1"});
    CHECK(has(machine_of(zigzag(1), {.from = 0s}),
              "NoGhost > GhostCreated: createGhost handled x 1"));
    CHECK_FALSE(contains(render_dot(zigzag(1).trace, {.view = View::states}), "Teleport"));
}

TEST_CASE("a real that dies with its process is lost, and then restored") {
    Story story;
    story.set_up("A", {"B"});
    const auto crash = [&](std::string_view node) {
        story.add(node, Event::node_crash, reason::crash).entity = no_entity;
        story.wait();
    };
    SECTION("at home") {
        crash("A");
        story.add("B", Event::ghost_delete, "death");
        story.add("B", Event::real_gain, cause::restore);
        CHECK(machine_of(story) ==
              Lines{"RealOnSource > RealLost: its process ends x 1",
                    "RealLost > RealRestored: restored x 1",
                    "GhostCreated > GhostDeleted: given up after a death x 1"});
    }
    SECTION("on its way") {
        story.let_go("A", "B");
        crash("B");
        CHECK(has(machine_of(story), "GhostOnSource > RealLost: destination ends x 1"));
    }
}

TEST_CASE("moves that overlap are followed separately") {
    Story story;
    story.set_up("A", {"B"});
    const auto to_first_source = story.offload("A", "B");
    story.add("B", Event::haunt_add, "", "C");
    story.receive(story.offload("B", "C"));
    story.add("B", Event::ghost_follow, "", "C");
    story.wait();
    story.violate("A", "A still waits");
    story.receive(to_first_source);
    story.add("A", Event::ghost_follow, "", "B");

    const Lines machine = machine_of(story);
    CHECK(has(machine, "RealOnSource > GhostPreparedOnDest: createGhost sent just now x 1"));
    CHECK(has(machine, "RealOnDest > AwaitGhostSetReal: ghostSetReal sent x 2"));
    CHECK(has(machine, "AwaitGhostSetReal > GhostFollowingNewReal: ghostSetReal handled x 2"));
    CHECK(has(machine, "red AwaitGhostSetReal"));
}

TEST_CASE("a teleport arrives, stays on its app, bounces or is lost") {
    Story story;
    story.set_up("A", {});
    SECTION("arrives") {
        story.teleport("A", "B");
        story.add("B", Event::real_gain, cause::teleport, "A");
        story.receive(story.send("B", "delGhost", "A"));
        story.add("A", Event::ghost_delete);
        CHECK(machine_of(story) ==
              Lines{"RealOnSource > TeleportLeaving: onLeavingCell x 1",
                    "TeleportLeaving > TeleportStreaming: onloadTeleportedEntity sent x 1",
                    "TeleportStreaming > TeleportInFlight: source lets go x 1",
                    "TeleportInFlight > TeleportArrived: onloadTeleportedEntity handled x 1",
                    "TeleportArrived > TeleportAwaitDelGhost: delGhost sent x 1",
                    "TeleportAwaitDelGhost > TeleportDone: delGhost handled x 1"});
    }
    SECTION("same app") {
        story.teleport("A", "A");
        story.add("A", Event::ghost_delete, cause::teleport);
        story.add("A", Event::ghost_create, "", "A");
        story.add("A", Event::real_gain, cause::teleport, "A");
        CHECK(has(machine_of(story),
                  "TeleportInFlight > TeleportSameApp: arrives where it left x 1"));
        CHECK(has(machine_of(story), "TeleportArrived > TeleportDone: no ghost to delete x 1"));
    }
    SECTION("bounces") {
        story.teleport("A", "B");
        story.receive(story.send("B", "onload", "A"));
        story.add("A", Event::real_gain, cause::bounce, "B");
        story.add("A", Event::callback, "onTeleportFailure");
        CHECK(has(machine_of(story), "TeleportInFlight > TeleportBouncing: onload sent back x 1"));
        CHECK(
            has(machine_of(story), "TeleportBackOnSource > TeleportFailed: onTeleportFailure x 1"));
    }
    SECTION("is lost") {
        story.teleport("A", "B");
        story.receive(story.send("B", "onload", "A"));
        story.add("A", Event::discard, "onload", "B");
        story.wait();
        story.violate("", "no real");
        CHECK(has(machine_of(story),
                  "TeleportBouncing > TeleportBouncing: onload discarded x 1 (red)"));
        CHECK(has(machine_of(story), "red TeleportBouncing"));
    }
}

TEST_CASE("a second real is shown where it arrived, whatever else its packet brought") {
    Story story;
    story.set_up("A", {"B"});
    story.receive(story.send("A", "onload", "B"));
    story.add("B", Event::real_gain, cause::offload, "A");
    story.add("B", Event::ghost_store, "ghostPositionUpdate", "A");
    story.violate("B", "two reals");
    CHECK(has(machine_of(story), "StreamingToDest > RealOnDest: source has not let go x 1 (red)"));
    CHECK(has(machine_of(story), "red RealOnDest"));
}

TEST_CASE("a script can cancel or replace an offload") {
    Story story;
    story.set_up("A", {"B"});
    story.add("A", Event::offload_queue, "", "B");
    story.add("A", Event::callback, "onLeavingCell");
    Story destroyed = story;
    destroyed.add("A", Event::real_lose, cause::destroy);
    CHECK(has(machine_of(destroyed), "LeavingSource > RealDestroyed: destroy x 1"));
    story.teleport("A", "C");
    CHECK(has(machine_of(story), "LeavingSource > TeleportLeaving: script teleports instead x 1"));
}

TEST_CASE("the states view shows ghostSetReal overtaking ghostSetNextReal") {
    Story story;
    story.set_up("A", {"C"});
    const auto slow = story.send("A", "ghostSetNextReal", "C");
    story.receive(story.send("B", "ghostSetReal", "C"));
    story.add("C", Event::ghost_store, "ghostSetReal", "B");
    story.receive(slow);
    story.add("C", Event::ghost_handover, "", "B");
    story.add("C", Event::ghost_play, "ghostSetReal", "B");
    story.add("C", Event::ghost_follow, "", "B");

    CHECK(machine_of(story) ==
          Lines{"GhostCreated > GhostMessagesStored: ghostSetReal stored x 1",
                "GhostInHandover > GhostFollowing: ghostSetReal replayed x 1",
                "GhostMessagesStored > GhostInHandover: ghostSetNextReal handled x 1"});
}

TEST_CASE("a sparse log with skewed clocks is drawn in causal order") {
    Story story;
    story.trace.has_global_clock = false;
    story.add("A", Event::real_gain, cause::create);
    story.add("A", Event::callback, "onLeavingCell");
    story.add("A", Event::receive, "Takeover", "B").id = 1;
    story.add("A", Event::real_lose, cause::offload);
    story.wait();
    story.add("B", Event::real_gain, cause::offload);
    story.add("B", Event::send, "Takeover", "A").id = 1;
    CHECK(machine_of(story) == Lines{"RealOnSource > LeavingSource: onLeavingCell x 1",
                                     "LeavingSource > RealOnDest: source has not let go x 1",
                                     "RealOnDest > RealOnDest: source lets go only now x 1"});
}

TEST_CASE("filters select, say what they hide, and refuse what selects nothing") {
    Story story = zigzag(3);
    story.entity = "other";
    story.let_go("C", "D");
    story.violate("C", "oh");
    CHECK(has(machine_of(story, {.entity = "hero"}),
              "GhostOnSource > RealOnDest: onload handled x 3"));
    CHECK(has(machine_of(story, {.from = 4ms}), "GhostOnSource > RealOnDest: onload handled x 2"));

    CHECK_THROWS_WITH(render_dot(story.trace, {.entity = "nobody"}),
                      "the trace has no entity \"nobody\"; it has hero, other");
    CHECK_THROWS_AS(render_dot(story.trace, {.from = 3ms, .until = 2ms}), InputError);
    CHECK_THROWS_AS(render_dot(story.trace, {.from = 1h}), InputError);
}

TEST_CASE("names stay text") {
    const View view = GENERATE(View::states, View::sequence);
    const std::vector<std::pair<std::string, std::string>> spellings{
        {R"(q"\N\)", R"(q&quot;\N\)"},
        {"a:b<i>&lt;", "a:b&lt;i&gt;&amp;lt;"},
        {"英雄{}", "英雄{}"},
        {"a\nb\x01\xff", "a↵b��"}};
    for (const auto& [name, in_svg] : spellings) {
        Story story;
        story.trace.title = "T" + name;
        story.entity = "E" + name;
        story.set_up("N" + name, {"B"});
        story.offload("N" + name, "B");
        story.violate("B", "V" + name);
        const std::string svg = svg_of(story.trace, view);
        INFO(name);
        for (const char initial : std::string_view(view == View::states ? "TV" : "TVEN")) {
            CHECK(contains(svg, initial + in_svg));
        }
        CHECK(contains(svg, "stroke=\"red\""));
    }
}

TEST_CASE("any facts at all draw without a warning") {
    std::mt19937 random(GENERATE(1U, 2U, 3U, 4U, 5U, 6U));
    const auto pick = [&random](const auto& list) { return list[random() % list.size()]; };
    const std::string long_name(20'000, 'W');
    const std::vector<std::string_view> nodes{"A", "B", "C", long_name};
    const std::vector<std::string_view> words{"",
                                              "onload",
                                              "onloadTeleportedEntity",
                                              "ghostSetReal",
                                              "delGhost",
                                              "offload",
                                              "teleport",
                                              "bounce",
                                              "destroy",
                                              "onLeavingCell",
                                              long_name};
    Story story;
    story.trace.has_global_clock = random() % 2 == 0;
    for (int count = 0; count < 300; ++count) {
        story.entity = pick(std::array{"hero", "hero", "other", ""});
        const std::string_view node = pick(nodes);
        const std::string_view peer = random() % 4 == 0 ? "" : pick(nodes);
        const Event event = random() % 3 == 0 ? pick(std::array{Event::send, Event::receive})
                                              : pick(all_events()).event;
        const std::string_view word = pick(words);
        story.add(node, event, word, peer).id = random() % 3;
        if (count % 50 == 49) {
            story.violate(peer, long_name);
        }
        story.wait();
    }
    CHECK(contains(svg_of(story.trace, View::states), "violated"));
    CHECK(contains(svg_of(story.trace, View::sequence), "violated"));
}

TEST_CASE("an empty trace draws a picture that says so") {
    CHECK(contains(svg_of({}, View::sequence), "Nothing happens"));
    CHECK(contains(svg_of({}, View::states), "No real"));
}

TEST_CASE("the extension picks the format, and only .dot does without Graphviz") {
    const Scratch scratch;
    const traces::Trace trace = zigzag(1).trace;
    render_file(trace, {}, scratch / "$(a) b.PNG");
    CHECK(content_of(scratch / "$(a) b.PNG").starts_with("\x89PNG"));
    CHECK_THROWS_AS(render_file(trace, {}, scratch / "a.gif"), InputError);

    const char* const variable = std::getenv("PATH");
    REQUIRE(variable != nullptr);
    const std::string path = variable;
    setenv("PATH", (scratch / "").c_str(), 1);
    std::string refusal;
    try {
        render_file(trace, {}, scratch / "a.dot");
        render_file(trace, {}, scratch / "a.svg");
    } catch (const InputError& error) {
        refusal = error.what();
    }
    setenv("PATH", path.c_str(), 1);
    CHECK(content_of(scratch / "a.dot").starts_with("digraph"));
    CHECK(contains(refusal, "apt-get install graphviz"));
    CHECK_FALSE(std::filesystem::exists(scratch / "a.svg"));
}

}  // namespace ghostsim::tests
