#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/traces/sequence_stories.hpp>
#include <ghostsim/traces/escape.hpp>

namespace ghostsim::tests {
namespace {

using traces::Format;

std::string drawn_as(Format format, const Story& story, const traces::RenderOptions& options = {}) {
    return traces::render(story.trace, options, format).content;
}

Sentences lines_in(const std::string& text) {
    Sentences lines;
    std::istringstream in(text);
    for (std::string line; std::getline(in, line);) {
        lines.push_back(line);
    }
    return lines;
}

/// The texts and the lines of a sequence view's dot file.
struct DotGeometry {
    struct Text {
        double x, y, width, height;
    };
    std::vector<Text> texts;
    /// Points along each line, a point or less apart.
    std::vector<std::pair<double, double>> ink;

    explicit DotGeometry(const std::string& dot) {
        for (const std::string& line : lines_in(dot)) {
            const std::size_t at = line.rfind("pos=\"");
            const auto number_after = [&](std::string_view key) {
                return std::stod(line.substr(line.find(key, at) + key.size()));
            };
            if (line.starts_with("    text")) {
                texts.push_back({number_after("\""), number_after(","), 72 * number_after("width="),
                                 72 * number_after("height=")});
            } else if (line.starts_with("    o -> o")) {
                add_line(line.substr(at + 5, line.find('"', at + 5) - at - 5));
            }
        }
    }

    void add_line(std::string spline) {
        if (spline.starts_with("e,")) {
            const std::size_t space = spline.find(' ');
            spline = spline.substr(space + 1) + ' ' + spline.substr(2, space - 2);
        }
        std::istringstream in(spline);
        char comma = 0;
        double from_x = 0;
        double from_y = 0;
        in >> from_x >> comma >> from_y;
        for (double x = 0, y = 0; in >> x >> comma >> y; from_x = x, from_y = y) {
            const int steps = static_cast<int>(std::ceil(std::hypot(x - from_x, y - from_y)));
            for (int step = 0; step < steps; ++step) {
                const double share = static_cast<double>(step) / steps;
                ink.emplace_back(std::lerp(from_x, x, share), std::lerp(from_y, y, share));
            }
        }
    }

    /// How many texts touch another text, or a line.
    [[nodiscard]] std::size_t count_clashes() {
        std::ranges::sort(ink, {}, &std::pair<double, double>::second);
        return std::ranges::count_if(texts, [this](const Text& one) {
            const auto overlaps = [&one](const Text& other) {
                return &one != &other &&
                       2 * std::abs(one.x - other.x) < one.width + other.width - 1 &&
                       2 * std::abs(one.y - other.y) < one.height + other.height - 1;
            };
            const auto ink_from = [this](double y) {
                return std::ranges::lower_bound(ink, y, {}, &std::pair<double, double>::second);
            };
            return std::ranges::any_of(texts, overlaps) ||
                   std::any_of(ink_from(one.y - (one.height / 2) + 0.5),
                               ink_from(one.y + (one.height / 2) - 0.5), [&one](const auto& point) {
                                   return 2 * std::abs(one.x - point.first) < one.width - 1;
                               });
        });
    }
};

/// The flows that Perfetto keeps, as "send onload > receive onload". It reads events by time, and
/// those of one time in the order of the file.
Sentences flows_in(const std::string& chrome_json) {
    using nlohmann::json;
    std::vector<json> events = json::parse(chrome_json).at("traceEvents");
    const auto nanoseconds = [](const json& event, const char* key) {
        return std::llround(event.value(key, 0.0) * 1000);
    };
    std::ranges::stable_sort(events, {}, [&](const json& one) { return nanoseconds(one, "ts"); });
    std::map<int, json> last_slices;
    std::map<std::string, std::string> begun;
    Sentences flows;
    for (const json& event : events) {
        json& slice = last_slices[event.at("tid")];
        const bool is_enclosed =
            !slice.is_null() &&
            nanoseconds(event, "ts") < nanoseconds(slice, "ts") + nanoseconds(slice, "dur");
        const std::string phase = event.at("ph");
        if (phase == "X") {
            REQUIRE_FALSE(is_enclosed);
            slice = event;
        } else if (phase == "s" || phase == "f") {
            REQUIRE(is_enclosed);
            REQUIRE(slice.at("pid") == event.at("pid"));
            const std::string key = json{event.at("id"), event.at("cat"), event.at("name")}.dump();
            const std::string name = slice.at("name");
            if (phase == "s") {
                REQUIRE(begun.emplace(key, name).second);
                continue;
            }
            REQUIRE(event.at("bp") == "e");
            REQUIRE(begun.contains(key));
            flows.push_back(begun.extract(key).mapped() + " > " + name);
        }
    }
    CHECK(begun.empty());
    return flows;
}

constexpr std::string_view awkward_name = "end \"q\" \\N a:b #1;&</script>\n\x1b[2J\xff 英雄";

Story awkward_story() {
    Story story;
    story.trace.title = awkward_name;
    story.entity = awkward_name;
    story.set_up(awkward_name, {"end"});
    story.receive(story.send(awkward_name, awkward_name, "end"));
    story.violate("end", std::string(awkward_name));
    return story;
}

}  // namespace

TEST_CASE("no text of the sequence view touches another, or a line, and Graphviz does not warn") {
    const unsigned seed = GENERATE(range(0U, 9U));
    const Story story = seed == 0 ? overtaking_story() : nonsense_story(seed);
    const std::string dot = drawn_as(Format::dot, story, {.draws_everything = true});
    DotGeometry geometry(dot);
    CHECK(geometry.texts.size() > 20);
    CHECK(geometry.ink.size() > 100);
    CHECK(geometry.count_clashes() == 0);

    const Scratch scratch;
    const std::string command =
        fmt::format("dot -Tsvg '{}' >/dev/null 2>'{}'", scratch.file("in.dot", dot).string(),
                    (scratch / "errors").string());
    CHECK(std::system(command.c_str()) == 0);
    CHECK(content_of(scratch / "errors").empty());
}

TEST_CASE("the picture names its arrows, and explains only the symbols that it uses") {
    const std::string dot = drawn_as(Format::dot, overtaking_story());
    for (const char* const words :
         {"\"onload\"", "\"ghostSetNextReal\"", "real of hero", "ghost of hero\\l",
          "overtaken message", "has stored messages", "a link is held or cut"}) {
        CHECK(contains(dot, words));
    }
    CHECK_FALSE(contains(dot, "process ends"));
    CHECK_FALSE(contains(dot, "\"red\""));
}

TEST_CASE("the sequence view as text") {
    CHECK(drawn_as(Format::text, overtaking_story()) == R"(a story
Legend for hero:   # real   / a link is held or cut   : ghost   = overtaken   ^ replayed
   o leaves, to arrive later or never   v stored

         A    B    C
         #    :    :
0.003 s  #/   :    :/   messages from A to C are held back
         o->  :    :/   A sends ghostSetNextReal to C
         :/   :    :/   A offloads hero to B and is no longer its real
0.004 s  :--->:    :/   B receives onload from A
         :/   #    :/   B takes over hero from A
0.005 s  :/   #--->v/   C receives ghostSetReal from B and stores it; it has overtaken
         :/   #    :/     ghostSetNextReal from A
         :    #    :    messages from A to C are no longer held
0.006 s  :========>:    C receives ghostSetNextReal from A (sent at 0.003 s)
         :    #    :    the ghost of hero on C expects B as its next real
         :    #    ^    C replays the stored ghostSetReal from B
)");
}

TEST_CASE("lifelines in text stand under their names, in Chinese too") {
    const Sentences lines = lines_in(drawn_as(Format::text, to_and_fro(1, "北方服务器", "南方")));
    const auto names = std::ranges::find_if(
        lines, [](const std::string& line) { return contains(line, "北方服务器  南方"); });
    REQUIRE(names != lines.end());
    const std::size_t indent = names->find_first_not_of(' ');
    // Five characters of two columns each, and two spaces.
    CHECK(names[1] == std::string(indent, ' ') + '#' + std::string(11, ' ') + ':');
}

TEST_CASE("text cannot steer a terminal") {
    const unsigned seed = GENERATE(range(0U, 5U));
    const std::string text =
        drawn_as(Format::text, seed == 0 ? awkward_story() : nonsense_story(seed),
                 {.draws_everything = true});
    CHECK(std::ranges::none_of(text, [](unsigned char byte) {
        return (byte < ' ' && byte != '\n') || byte == 0x7f || byte == 0xff;
    }));
    CHECK(contains(text, seed == 0 ? R"(#1;&</script>\n\x1b[2J\xff 英雄)" : "violated"));
}

TEST_CASE("escapes keep names as text") {
    CHECK(traces::printable("a\xc2\x9b\xe2\x80\xae\t") == R"(a\xc2\x9b\xe2\x80\xae\x09)");
    CHECK(traces::columns_of("a英雄e\xcc\x81") == 6);
    CHECK(traces::wrap("one two three", 7, 3) == Sentences{"one two", "three"});
    CHECK(traces::wrap("英雄英雄英雄英雄", 5, 2) == Sentences{"英雄", "英..."});
    CHECK(traces::mermaid_text("a#b;c<br>%%\"英") == "a#35;b#59;c#60;br#62;#37;#37;#34;英");
    CHECK(traces::mermaid_text("wrap: direction LR") == "wrap#58; direction#32;LR");
    CHECK(traces::mermaid_text("1. a 0.5 s") == "1#46; a 0.5 s");
}

TEST_CASE("the sequence view in Mermaid") {
    const Sentences lines = lines_in(drawn_as(Format::mermaid, overtaking_story()));
    const auto place_of = [&lines](std::string_view beginning) {
        const auto line = std::ranges::find_if(lines, [&](const std::string& one) {
            return one.starts_with(fmt::format("    {}", beginning));
        });
        REQUIRE(line != lines.end());
        return line - lines.begin();
    };
    // The slow message leaves before the one that overtakes it, and arrives after it.
    CHECK(std::ranges::is_sorted(
        std::array{place_of("Note over n0: A sends ghostSetNextReal to C"),
                   place_of("deactivate n0"), place_of("n0->>n1: (0.004 s) onload"),
                   place_of("n1->>n2: (0.005 s) C receives ghostSetReal"),
                   place_of("n0->>n2: (0.006 s) ghostSetNextReal, sent")}));
    CHECK(std::ranges::count(lines, "    activate n1") == 2);
    const std::string awkward = drawn_as(Format::mermaid, awkward_story());
    CHECK(contains(awkward, "participant n0 as end\n"));
    CHECK(contains(awkward, "#35;1#59;#38;#60;/script#62;#92;n"));
}

TEST_CASE("a diagram that Mermaid would refuse is cut, and says which filters to use") {
    Story story = to_and_fro(40, std::string(60, '#'), std::string(60, ';'));
    story.violate("", "it broke");
    CHECK(traces::render(story.trace, {}, Format::dot).cut.empty());
    const traces::Picture picture = traces::render(story.trace, {}, Format::mermaid);
    CHECK(picture.content.size() <= 50'000);
    CHECK(picture.content.size() > 35'000);
    CHECK(contains(picture.cut, "--from"));
    CHECK(contains(picture.content, "earlier"));
    CHECK(contains(picture.content, "broke"));

    // Accents take no room, so no line ever ends.
    std::string accents;
    for (int count = 0; count < 30'000; ++count) {
        accents += "\xcc\x81";
    }
    CHECK_THROWS_AS(drawn_as(Format::mermaid, to_and_fro(1, accents)), InputError);
}

TEST_CASE("Perfetto gets a flow for each message that arrives") {
    Story story = overtaking_story();
    CHECK(flows_in(drawn_as(Format::chrome, story)) ==
          Sentences{"send onload > receive onload", "send ghostSetReal > receive ghostSetReal",
                    "send ghostSetNextReal > receive ghostSetNextReal"});
    CHECK(flows_in(drawn_as(Format::chrome, story, {.nodes = {"A", "B"}})).size() == 1);
    CHECK(flows_in(drawn_as(Format::chrome, awkward_story())).size() == 1);

    SECTION("when all happens at once") {
        for (Fact& fact : story.trace.facts) {
            fact.t = story.trace.start;
        }
    }
    SECTION("when clocks count from 1970, and the receivers' are behind") {
        story.trace.has_global_clock = false;
        for (Fact& fact : story.trace.facts) {
            fact.t += std::chrono::years(56) - std::chrono::seconds(index_of(fact.node));
        }
    }
    CHECK(flows_in(drawn_as(Format::chrome, story)).size() == 5);
}

TEST_CASE("Perfetto's rules hold for any facts at all") {
    const Story story = nonsense_story(GENERATE(1U, 2U, 3U));
    CHECK_FALSE(flows_in(drawn_as(Format::chrome, story, {.draws_everything = true})).empty());
}

TEST_CASE("Perfetto shows roles and holds as spans, and the violation across all tracks") {
    Story story = overtaking_story();
    story.violate("C", "oh");
    std::multiset<std::string> shown;
    const auto trace = nlohmann::json::parse(drawn_as(Format::chrome, story));
    for (const auto& event : trace.at("traceEvents")) {
        if (event.value("cat", "") == "state" || event.value("s", "") == "g") {
            shown.insert(event.at("name").get<std::string>());
        }
    }
    CHECK(shown == std::multiset<std::string>{"ghost", "ghost", "ghost", "hold", "real", "real",
                                              "some-property is violated: oh"});
}

TEST_CASE("a view refuses a format or a flag that means nothing to it") {
    using traces::View;
    const Story story = overtaking_story();
    CHECK_THROWS_WITH(
        drawn_as(Format::chrome, story, {.view = View::states}),
        Catch::Matchers::StartsWith("the states view cannot be a .json file; it can be"));
    CHECK_THROWS_WITH(drawn_as(Format::dot, story, {.at = Time{}}), "--at needs --view map");
    CHECK_THROWS_WITH(drawn_as(Format::dot, story, {.machine = "ghost"}),
                      "--machine needs --view states");
    CHECK_THROWS_WITH(drawn_as(Format::dot, story, {.view = View::states, .messages = {"onload"}}),
                      "--message needs --view sequence");
}

TEST_CASE("a format can be named in place of an extension, and an empty trace has every format") {
    const Scratch scratch;
    traces::render_file({}, {.format = Format::text}, scratch / "log");
    CHECK(contains(content_of(scratch / "log"), "Nothing happens"));
    traces::render_file({}, {}, scratch / "a.MMD");
    CHECK(content_of(scratch / "a.MMD").starts_with("sequenceDiagram\n"));
    traces::render_file({}, {}, scratch / "a.json");
    CHECK(flows_in(content_of(scratch / "a.json")).empty());
    CHECK_THROWS_AS(traces::format_with_extension("gif"), InputError);
}

}  // namespace ghostsim::tests
