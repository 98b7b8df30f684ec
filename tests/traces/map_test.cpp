#include <array>
#include <random>
#include <sstream>
#include <string>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/traces/sequence_stories.hpp>
#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/map/figures.hpp>

namespace ghostsim::tests::map {
namespace {

using namespace std::chrono_literals;
using traces::Format;
using traces::RenderOptions;
using traces::View;
using traces::map::Marker;
using traces::map::Trail;

constexpr Point at(Distance x, Distance z) {
    return {x * metre, z * metre};
}

/// A and B side by side, 200 m each. A metre is 1.6 points.
struct World : Story {
    World() {
        trace.names.spaces = {"world"};
        cover("A", {at(0, 0), at(200, 200)});
        cover("B", {at(200, 0), at(400, 200)});
        gain("A", cause::create, at(100, 100));
        wait();
    }

    void cover(std::string_view node, const Rect& rect, SpaceId space = SpaceId{0}) {
        Fact& fact = befall(*this, node, Event::cell_area);
        fact.space = space;
        fact.range = 50 * metre;
        fact.set_rect(rect);
    }
    void gain(std::string_view node, std::string_view why, Point point,
              SpaceId space = SpaceId{0}) {
        Fact& fact = add(node, Event::real_gain, why);
        fact.at = point;
        fact.space = space;
        fact.version = version;
    }
    void walk(std::string_view node, Point point) {
        wait();
        Fact& fact = add(node, Event::update);
        fact.at = point;
        fact.version = ++version;
    }
    void haunt(std::string_view node) { add(node, Event::ghost_create).version = version; }

    [[nodiscard]] traces::Picture picture(RenderOptions options = {},
                                          Format format = Format::text) const {
        options.view = View::map;
        return render(trace, options, format);
    }
    [[nodiscard]] std::string text(const RenderOptions& options = {}) const {
        return picture(options).content;
    }
    [[nodiscard]] traces::map::Figures figures(const RenderOptions& options = {}) const {
        const auto subject = traces::map::subject_of(trace, options);
        traces::map::Placer placer;
        return figures_of(SpaceId{0}, subject, ground_of(SpaceId{0}, subject), placer);
    }

    std::int64_t version = 0;
};

/// The box of each text in a map's dot file.
std::vector<traces::map::Box> text_boxes_in(const std::string& dot) {
    std::vector<traces::map::Box> boxes;
    std::istringstream lines(dot);
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with("    text")) {
            const auto after = [&](std::string_view key) {
                return std::stod(line.substr(line.find(key, line.rfind("pos=")) + key.size()));
            };
            boxes.push_back(traces::map::Box::around({after("\""), after(",")},
                                                     (72 * after("width=")) - 1,
                                                     (72 * after("height=")) - 1));
        }
    }
    return boxes;
}

}  // namespace

TEST_CASE("no text of a map overlaps another, however its cells and entities lie") {
    std::mt19937 random(GENERATE(1U, 2U, 3U, 4U));
    const auto somewhere = [&random] {
        const auto x = static_cast<Distance>(random() % 400);
        return at(x, static_cast<Distance>(random() % 200));
    };
    const std::array<std::string, 5> nodes{"A", "B", "C", "英雄英雄", std::string(99, 'W')};
    World world;
    for (const std::string& node : nodes) {
        const Point corner = somewhere();
        world.cover(node, {corner, corner + somewhere()});
        befall(world, node, Event::link_cut, reason::hold, "A");
    }
    for (const std::string& node : nodes) {
        world.entity = node + " the walker";
        world.gain(node, cause::create, somewhere());
        world.walk(node, at(200, 100));
        world.haunt(node == "A" ? "B" : "A");
        world.violate(node, "it broke");
    }
    const auto boxes = text_boxes_in(world.picture({}, Format::dot).content);
    CHECK(boxes.size() > 40);
    for (const auto& one : boxes) {
        CHECK(std::ranges::count_if(boxes,
                                    [&](const auto& other) { return one.overlaps(other); }) == 1);
    }
}

TEST_CASE("a map shows cells, margins, a real with its path, and its ghost") {
    World world;
    world.cover("A", {at(0, 0), at(200, 100)});
    world.cover("B", {at(200, 0), at(400, 100)});
    world.gain("A", cause::create, at(100, 50));
    world.trace.start = 1ms;
    world.trace.facts.erase(world.trace.facts.begin(), world.trace.facts.begin() + 3);
    world.haunt("B");
    world.walk("A", at(180, 50));
    CHECK(world.text().starts_with(R"(a story
At 0.002 s, the end of the trace.

Space world, with a ghost distance of 50 m
     100 +---------------------------------------+---------------------------------------+
         | A                           ..........| B .......                             |
         |                             ..........|..........                             |
         |                             ..........|..........                             |
         |                             ..........|..........                             |
         |                   ****************@1..|..o1......                             |
         |                             ..........|..........                             |
         |                             ..........|..........                             |
         |                             ..........|..........                             |
         |                             ..........|..........                             |
       0 +---------------------------------------+---------------------------------------+
         0                                       200                                     400

1  hero: real on A at [180, 50]; ghost on B (1 update behind)
)"));
}

TEST_CASE("a map is of the first violation, of the end, or of the time that is asked for") {
    World world;
    world.walk("A", at(110, 100));
    world.walk("A", at(120, 100));
    Story sound = world;
    world.violate("A", "it broke");
    world.walk("A", at(130, 100));
    world.violate("A", "it broke again");

    CHECK(contains(render(sound.trace, {.view = View::map}, Format::text).content, "[120, 100]"));
    CHECK(contains(world.text(), "At 0.003 s, the first violation."));
    CHECK(contains(world.text(), "!! some-property is violated: it broke\n"));
    CHECK(contains(world.text(), "[120, 100]"));
    CHECK_FALSE(contains(world.text(), "again"));
    CHECK(contains(world.text({.at = 2ms}), "A violation follows at 0.003 s."));
    CHECK(contains(world.text({.at = 2ms}), "[110, 100]"));
    CHECK(contains(world.text({.until = 2ms}), "[110, 100]"));
    CHECK(contains(world.text({.at = 1h}), "after the trace's end at 0.004 s"));
    CHECK(world.figures({.from = 3ms}).trails.at(0).spots.size() == 2);
    CHECK(world.figures().trails.at(0).spots.size() == 3);

    CHECK_THROWS_AS(world.text({.from = 3ms, .at = 2ms}), InputError);
    CHECK_THROWS_AS(world.text({.until = 3ms, .at = 2ms}), InputError);
    CHECK_THROWS_WITH(world.picture({}, Format::mermaid),
                      "the map view cannot be a .mmd file; it can be .dot, .svg, .png or .txt");
}

TEST_CASE("a real is in flight until it arrives, is discarded or loses its destination") {
    World world;
    world.let_go("A", "B");
    CHECK(contains(world.text(), "hero: in flight from A to B; ghost on A\n"));
    CHECK(world.figures().markers.at(0).kind == Marker::Kind::in_flight);
    CHECK(world.figures().trails.back().kind == Trail::Kind::flight);
    SECTION("arrives") {
        world.add("B", Event::real_gain, cause::offload, "A");
        CHECK(contains(world.text(), "hero: real on B at [100, 100]; ghost on A\n"));
    }
    SECTION("is sent back and discarded") {
        world.send("B", "onload", "A");
        CHECK(contains(world.text(), "in flight from B to A"));
        world.add("A", Event::discard, "onload", "B");
        CHECK(contains(world.text(), "hero: lost: A discarded its real"));
        CHECK(world.figures().markers.at(0).kind == Marker::Kind::gone);
    }
    SECTION("loses its destination") {
        befall(world, "B", Event::node_crash);
        CHECK(contains(world.text(), "hero: lost with B"));
    }
}

TEST_CASE("a teleport into another space leaves no path to its new position in the old one") {
    World world;
    world.trace.names.spaces.emplace_back("cave");
    world.cover("C", {at(0, 0), at(900, 900)}, SpaceId{1});
    world.walk("A", at(800, 800));
    world.teleport("A", "C");
    world.gain("C", cause::teleport, at(800, 800), SpaceId{1});

    const auto figures = world.figures();
    CHECK(figures.trails.empty());
    REQUIRE(figures.markers.size() == 1);
    CHECK(figures.markers[0].kind == Marker::Kind::ghost);
    CHECK(figures.markers[0].spot.x == 160);
    CHECK(contains(world.text(), "Space cave"));
    CHECK(contains(world.text(), "hero: real on C at [800, 800]; ghost on A\n"));
}

TEST_CASE("a map says which processes are down, stand still or are cut off") {
    World world;
    world.haunt("B");
    befall(world, "A", Event::link_cut, reason::partition, "B");
    befall(world, "A", Event::link_cut, reason::hold, "base");
    CHECK(contains(world.text(), "A: cannot reach B; traffic held to base\n"));
    befall(world, "B", Event::link_cut, reason::partition, "A");
    befall(world, "A", Event::link_heal, reason::hold, "base");
    befall(world, "A", Event::lease_expire);
    CHECK(contains(world.text(), "A: stands still without a lease; cut off from B\n"));
    CHECK(contains(world.text(), "////"));

    befall(world, "B", Event::node_crash);
    befall(world, "cellappmgr", Event::death_declare, reason::daemon, "B");
    CHECK(contains(world.text(), "B: crashed; declared dead\n"));
    CHECK(contains(world.text(), "hero: real on A at [100, 100]\n"));
    CHECK(contains(world.text(), "####"));
    befall(world, "B", Event::node_start);
    CHECK_FALSE(contains(world.text(), "crashed"));
    CHECK_FALSE(contains(world.text(), "####"));
}

TEST_CASE("a crowd becomes dots, and the violation's entity keeps its name") {
    World world;
    for (int index = 0; index < 2000; ++index) {
        world.entity = fmt::format("walker{}", index);
        world.gain("B", cause::create, at(300 + (index % 10), 100));
    }
    world.violate("B", "it broke");
    const traces::Picture picture = world.picture({}, Format::dot);
    CHECK(picture.cut == "Only 4 of 2001 entities are named; choose with --entity.");
    CHECK(contains(picture.content, "2000 reals, 0 ghosts"));
    CHECK(world.figures().dots.size() < 10);
    CHECK(contains(world.text(), "1  walker1999: "));
    CHECK(contains(world.text(), "2  hero: "));
    CHECK(world.picture({.entities = {"walker7"}}).cut.empty());
    CHECK(contains(world.text({.entities = {"walker7"}}), "1  walker7: real on B at [307, 100]"));
}

TEST_CASE("markers on one spot stand apart, and each ghost inside its own cell") {
    World world;
    for (const char* name : {"a", "b", "c", "d", "e", "f"}) {
        world.entity = name;
        world.gain("A", cause::create, at(100, 100));
        world.haunt("B");
    }
    const std::vector<Marker> markers = world.figures().markers;
    REQUIRE(markers.size() == 13);
    for (const Marker& one : markers) {
        CHECK((one.spot.x > 320) == (one.kind == Marker::Kind::ghost));
        CHECK(std::ranges::count_if(markers, [&](const Marker& other) {
                  return one.spot.distance_to(other.spot) < traces::map::marker_size;
              }) == 1);
    }
}

TEST_CASE("many spaces are cut to those of the chosen entity") {
    World world;
    for (std::uint32_t index = 1; index < 9; ++index) {
        world.trace.names.spaces.push_back(fmt::format("cave{}", index));
        world.cover("A", {at(0, 0), at(9, 9)}, SpaceId{index});
    }
    world.entity = "bat";
    world.gain("A", cause::create, at(1, 1), SpaceId{8});
    CHECK(world.picture().cut == "Only 4 of 9 spaces are drawn; --entity puts its own first.");
    CHECK(contains(world.text({.entities = {"bat"}}), "Space cave8"));
}

TEST_CASE("a log without geometry gets plain boxes, and its positions where it has them") {
    Story story;
    story.set_up("A", {"B"});
    const auto text = [&] {
        return render(story.trace, {.view = View::map}, Format::text).content;
    };
    CHECK(contains(text(), "no cell.area facts"));
    CHECK(contains(text(), "|            @1          | |            o1           |"));
    story.add("A", Event::real_move).at = at(3, 4);
    CHECK(contains(text(), "hero: real on A at [3, 4]; ghost on B\n"));
}

TEST_CASE("a text map keeps its columns whatever the names") {
    World world;
    world.trace.names.nodes = {"英雄\x1b[2J", std::string(500, 'W')};
    std::istringstream lines(world.text());
    std::size_t row_count = 0;
    for (std::string line; std::getline(lines, line);) {
        CHECK_FALSE(contains(line, "\x1b"));
        if (line.ends_with('|')) {
            CHECK(traces::columns_of(line) == 90);
            ++row_count;
        }
    }
    CHECK(row_count == 19);
    CHECK(contains(world.text(), "| 英雄\\x1b[2J "));
}

}  // namespace ghostsim::tests::map
