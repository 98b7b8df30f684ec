#include <random>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/traces/sequence_stories.hpp>
#include <ghostsim/traces/render.hpp>

namespace ghostsim::tests {
namespace {

using namespace std::chrono_literals;
using traces::View;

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

}  // namespace

TEST_CASE("filters select, say what they hide, and refuse what selects nothing") {
    Story story = to_and_fro(3);
    story.entity = "other";
    story.let_go("C", "D");
    story.violate("C", "oh");
    CHECK_THROWS_WITH(render_dot(story.trace, {.entities = {"nobody"}}),
                      "the trace has no entity \"nobody\"; it has hero, other");
    CHECK_THROWS_AS(render_dot(story.trace, {.from = 3ms, .until = 2ms}), InputError);
    CHECK_THROWS_AS(render_dot(story.trace, {.from = 1h}), InputError);
}

TEST_CASE("names stay text") {
    const View view = GENERATE(View::states, View::sequence, View::map);
    const std::vector<std::pair<std::string, std::string>> spellings{
        {R"(q"\N\)", R"(q&quot;\N\)"},
        {"a:b<i>&lt;", "a:b&lt;i&gt;&amp;lt;"},
        {"英雄{}", "英雄{}"},
        {"بطل|$(x)\xe2\x80\xae\xe2\x80\xac\xc2\x9b", "بطل|$(x)���"},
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
    CHECK(contains(svg_of(story.trace, View::map), "violated"));
}

TEST_CASE("a picture of a rival says what its ghost and its Base are") {
    Story story = to_and_fro(1);
    CHECK_FALSE(contains(render_dot(story.trace, {}), "frozen"));
    story.trace.setting.protocol = "handoff";
    for (const View view : {View::sequence, View::map}) {
        const std::string dot = render_dot(story.trace, {.view = view});
        CHECK(contains(dot, "frozen"));
        CHECK(contains(dot, "gateway"));
    }
}

TEST_CASE("an empty trace draws a picture that says so") {
    CHECK(contains(svg_of({}, View::sequence), "Nothing happens"));
    CHECK(contains(svg_of({}, View::states), "No real"));
    CHECK(contains(svg_of({}, View::map), "no cell, real or ghost"));
}

TEST_CASE("the extension picks the format, and only .dot does without Graphviz") {
    const Scratch scratch;
    const traces::Trace trace = to_and_fro(1).trace;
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
