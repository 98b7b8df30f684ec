#include <fstream>
#include <sstream>
#include <string>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/sim/random.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

std::string source_file(const std::string& path) {
    std::ostringstream text;
    text << std::ifstream(GHOSTSIM_SOURCE_DIR "/" + path).rdbuf();
    return text.str();
}

std::string every_key() {
    return source_file("tests/scenarios/every_key.json");
}

Scenario parse(std::string_view text, const Overrides& overrides = {}) {
    return parse_scenario(text, "s.json", overrides);
}

std::string tidy(std::string_view text, const Overrides& overrides = {}) {
    return format_scenario(parse(text, overrides));
}

Pattern pattern_of(const std::string& text) {
    const Scenario scenario = parse(R"({"apps": ["A", "B"], "steps": [{"until": )" + text + "}]}");
    return std::get<step::Until>(scenario.steps.at(0).what).pattern;
}

template <class What>
const What& step_at(const Scenario& scenario, std::size_t index) {
    return std::get<What>(scenario.steps.at(index).what);
}

template <class What>
const What& action_at(const Scenario& scenario, std::size_t index) {
    return std::get<What>(step_at<Action>(scenario, index));
}

TEST_CASE("a file with every key and step is written back as it was") {
    CHECK(tidy(every_key()) == every_key());
}

TEST_CASE("every step is in that file and in the manual") {
    const std::string manual = source_file("docs/scenarios.md");
    for (const StepInfo& step : all_steps()) {
        CAPTURE(step.name);
        CHECK(tests::contains(every_key(), fmt::format(R"({{"{}": )", step.name)));
        CHECK(tests::contains(manual, fmt::format("`{}`", step.name)));
    }
}

TEST_CASE("no object ignores a key") {
    const std::string text = every_key();
    for (std::size_t at = text.find('{'); at != std::string::npos; at = text.find('{', at + 1)) {
        std::string result;
        try {
            const char* stray = text[at + 1] == '}' ? R"("stray": 1)" : R"("stray": 1, )";
            result = tidy(std::string(text).insert(at + 1, stray));
        } catch (const InputError& error) {
            result = error.what();
        }
        CAPTURE(text.substr(at, 60), result);
        CHECK(tests::contains(result, "stray"));
    }
}

TEST_CASE("settings and the world load in the model's units, sorted by name") {
    const Scenario scenario = parse(every_key());
    const WorldSpec& world = scenario.world;
    CHECK(world.names.nodes == std::vector<std::string>{"A", "B", "base", "base2", "baseappmgr",
                                                        "cellappmgr", "client:hero",
                                                        "client:walker31", "client:勇者", "db",
                                                        "spare", "Жук"});
    CHECK(world.apps == std::vector{NodeId{0}, NodeId{1}, NodeId{10}, NodeId{11}});
    CHECK(world.config == Config{{"gameUpdateHertz", 20},
                                 {"cellApp/ghostDistance", 62'500},
                                 {"cellApp/backupPeriod", 120'000'000},
                                 {"cellApp/reservedTickFraction", 125},
                                 {"cellApp/shouldOffload", 0}});
    CHECK(scenario.seed == UINT64_MAX);
    CHECK(scenario.profile == Profile::stock);
    CHECK(scenario.level == sim::NetworkLevel::link);
    CHECK(world.placement == Placement::manual);
    CHECK(scenario.network.overrides.at(0).quality ==
          sim::LinkQuality{2s, 2s, {}, sim::percent(5), sim::percent(100)});
    CHECK(world.spaces.at(0).cells.at(0) ==
          CellSpec{NodeId{11}, {{-10'001, -10'000}, {10'000, 10'000}}});
    CHECK(world.entities.at(0).at == Point{1, -250});

    const std::vector<PropertySpec>& properties = world.entities.at(1).properties;
    CHECK(properties.at(0).value == R"({"value":[1,null]})");
    CHECK(properties.at(1).domain == Domain::base);
    CHECK(properties.at(2).domain == Domain::all_clients);
    CHECK(properties.at(3).domain == Domain::cell_private);
}

TEST_CASE("steps load with their names resolved") {
    const Scenario scenario = parse(every_key());
    CHECK(step_at<step::Wait>(scenario, 0).duration == 250ms);
    CHECK(action_at<action::Move>(scenario, 4).speed == 1500);
    CHECK(action_at<action::Set>(scenario, 5).property == PropertyId{2});
    CHECK(action_at<action::Call>(scenario, 7).script == no_script);

    const auto& call = action_at<action::Call>(scenario, 8);
    CHECK(std::get<NodeId>(call.from) == NodeId{1});
    CHECK(call.to == Party::base);
    const Script& script = scenario.world.scripts.at(index_of(call.script));
    CHECK(std::get<action::Call>(script.at(0)).name == "die");

    CHECK(scenario.steps.at(20).is_optional);
    CHECK(action_at<action::MoveBorder>(scenario, 23).to.axis == Axis::x);
    CHECK(action_at<action::MoveBorder>(scenario, 23).edge == Side::high);
    CHECK((step_at<sim::PacketFault>(scenario, 32).messages == 0b10001));
    CHECK(step_at<sim::PacketFault>(scenario, 32).count == sim::PacketFault::all);
    CHECK(step_at<sim::PacketFault>(scenario, 33).kind == sim::PacketFault::Kind::duplicate);
    CHECK(scenario.protocol->timers[step_at<step::Fire>(scenario, 38).timer] == "flush");
    CHECK(format_step(scenario.steps.at(20), scenario) ==
          R"({"try":{"unghost":{"entity":"hero","on":"A"}}})");
}

TEST_CASE("an empty object is an empty world with the defaults") {
    const Scenario scenario = parse("{}");
    CHECK(scenario.protocol->name == "bigworld");
    CHECK(scenario.world.apps.empty());
    CHECK(scenario.network == sim::NetworkConditions{});
    CHECK(format_scenario(scenario) == "{\n  \"format\": 1\n}\n");
}

TEST_CASE("short forms mean the same as long ones") {
    CHECK(tidy(R"({"spaces": {"w": {"grid": [2, 2], "size": [10, 30]}}, "apps": ["A"],
        "mutants": ["mut-4", "FIX-2"], "config": {"cellApp/ghostDistance": 5},
        "network": {"latency": "0.5 s", "links": [{"drop": 1}]},
        "entities": {"e": {"at": [1, 1], "base": false, "client": false, "properties": {"hp": 1}}},
        "crowd": {"count": 2, "clients": 0},
        "steps": [{"destroy": "e"}, {"call": {"entity": "e", "name": "f", "do": []}},
                  {"partition": ["A", "B"]}, {"remove_cell": {"app": "D"}},
                  {"assert": {"entity": {"e": {"real": "A", "ghosts": ["C", "B"]}}}}]})") ==
          tidy(R"({"spaces": {"w": {"cells": {"A": [0, 0, 5, 15], "B": [5, 0, 10, 15],
                                              "C": [0, 15, 5, 30], "D": [5, 15, 10, 30]}}},
        "mutants": ["live-overtakes-stored", "no-playback-on-next-real"],
        "config": {"ghostDistance": 5},
        "network": {"latency": ["500ms", "500000us"], "links": [{"from": "*", "to": "*", "drop": 1}]},
        "entities": {"e": {"space": "w", "at": [1, 1], "base": false,
            "properties": {"hp": {"value": 1, "flags": "ALL_CLIENTS", "persistent": false}}}},
        "crowd": [{"space": "w", "count": 2, "speed": 5}],
        "steps": [{"destroy": {"entity": "e"}},
                  {"call": {"entity": "e", "name": "f", "from": "cell", "to": "cell"}},
                  {"partition": {"between": [["A"], ["B"]]}},
                  {"remove_cell": {"space": "w", "app": "D"}},
                  {"assert": {"real": {"e": "A"}, "ghosts": {"e": ["B", "C"]}}}]})"));
}

TEST_CASE("a type, a vehicle and a login fill in what an entity leaves out") {
    const std::string world = R"({"spaces": {"w": {"grid": [1, 1], "size": [9, 9]}},)";
    CHECK(tidy(world + R"("types": {"Orc": {"volatile": false, "methods": {"f": {"exposed": true}},
            "properties": {"hp": {"value": 1, "flags": "OWN_CLIENT"}, "mp": 1}}},
        "entities": {"e": {"type": "Orc", "rides": "v", "properties": {"hp": 2}}, "v": {"at": [3, 4]}},
        "steps": [{"try": {"login": "e"}}, {"hold": {"from": "client:*", "to": "A"}}]})") ==
          tidy(world + R"("entities": {"v": {"at": [3, 4]},
            "e": {"at": [3, 4], "rides": "v", "client": "offline", "volatile": false,
                  "methods": {"f": {"exposed": "ALL_CLIENTS"}},
                  "properties": {"hp": {"value": 2, "flags": "OWN_CLIENT"}, "mp": 1}}},
        "steps": [{"try": {"login": "e"}}, {"hold": {"from": "client:e", "to": "A"}}]})"));
}

TEST_CASE("a grid beyond the alphabet numbers its CellApps in row order") {
    const WorldSpec world = parse(R"({"spaces": {"w": {"grid": [9, 3], "size": [90, 30]}}})").world;
    const CellSpec& tenth = world.spaces.at(0).cells.at(9);
    CHECK(world.names.of(world.apps.front()) == "app01");
    CHECK(world.names.of(tenth.app) == "app10");
    CHECK(tenth.rect == Rect{{0, 10 * metre}, {10 * metre, 20 * metre}});
}

TEST_CASE("comments, a byte-order mark, CRLF, key order and spelling of numbers do not matter") {
    CHECK(tidy("\xEF\xBB\xBF// a note\r\n{\"entities\": {\"\\u00e9\": {\"at\": [1e1, -0.0],\r\n"
               "\"properties\": {\"p\": {\"b\": [1.0, 2.50], \"a\": 1e3}}}}, /* more */\r\n"
               "\"spaces\": {\"w\": {\"size\": [9.0, 9], \"grid\": [1.0, 1]}},\r\n"
               "\"seed\": 9007199254740993.0, \"format\": 1.0, \"$schema\": \"x\"}\r\n") ==
          tidy(R"({"seed": 9007199254740993, "spaces": {"w": {"grid": [1, 1], "size": [9, 9]}},
            "entities": {"é": {"properties": {"p": {"a": 1000, "b": [1, 2.5]}}, "at": [10, 0]}}})"));
}

TEST_CASE("flags override the file") {
    const std::string file = R"({"seed": 1, "mutants": ["MUT-1"], "steps": [{"wait": "1s"}],
        "config": {"cellApp/ghostDistance": 5}, "spaces": {"a.b": {"grid": [1, 1], "size": [9, 9]}}})";
    const Overrides flags{
        .seed = 2,
        .protocol = "bigworld",
        .profile = "stock",
        .mutants = {"mut-2"},
        .settings = {"config.ghostDistance=100", "network.drop=0.5", "network.drop=0.1",
                     R"(network.latency=["1ms","5ms"])", "placement=manual", "steps[0].wait=2s",
                     "spaces.a.b.grid.0=2"}};
    CHECK(tidy(file, flags) == tidy(R"({"seed": 2, "profile": "stock", "placement": "manual",
        "mutants": ["MUT-1", "MUT-2"], "steps": [{"wait": "2s"}], "config": {"ghostDistance": 100},
        "network": {"drop": 0.1, "latency": ["1ms", "5ms"]},
        "spaces": {"a.b": {"grid": [2, 1], "size": [9, 9]}}})"));
}

TEST_CASE("any duration, position and chance survives being written") {
    Scenario scenario = parse(R"({"spaces": {"w": {"grid": [1, 1], "size": [9, 9]}},
        "entities": {"e": {"at": [0, 0]}}, "steps": [{"wait": "1s"}]})");
    sim::Random random(1);
    for (int round = 0; round < 500; ++round) {
        const Distance reach = (1'000'000'000'000 * metre) >> random.below(50);
        const Point at{random.between(-reach, reach), random.between(-reach, reach)};
        const Duration wait = random.between(Duration{}, Duration{24h});
        const sim::Chance drop{static_cast<std::uint32_t>(random.below(sim::Chance::certain + 1))};
        scenario.world.entities[0].at = at;
        scenario.steps[0].what = step::Wait{wait};
        scenario.network.quality.drop = drop;

        const Scenario again = parse(format_scenario(scenario));
        REQUIRE(again.world.entities[0].at == at);
        REQUIRE(step_at<step::Wait>(again, 0).duration == wait);
        REQUIRE(again.network.quality.drop == drop);
    }
}

TEST_CASE("a scenario built in memory may share scripts and leave some unused") {
    Scenario scenario = parse(R"({"spaces": {"w": {"grid": [1, 1], "size": [9, 9]}},
        "entities": {"e": {"at": [0, 0]}}})");
    const EntityId entity{0};
    scenario.world.scripts = {{action::CancelTimers{entity}}, {action::Destroy{entity}}};
    const Step on{Action{action::On{entity, "onTimer", ScriptId{1}}}};
    scenario.steps = {on, on, {step::Until{Pattern{.event = Event::rest}}}};

    const Scenario again = parse(format_scenario(scenario));
    const ScriptId script = action_at<action::On>(again, 1).script;
    CHECK(std::holds_alternative<action::Destroy>(again.world.scripts.at(index_of(script)).at(0)));
    CHECK(step_at<step::Until>(again, 2).pattern.text == R"({"event":"rest"})");
}

TEST_CASE("a pattern matches on the fields that it has, under their own keys") {
    const NodeId a{0};
    const NodeId b{1};
    const Fact sent{.event = Event::send, .peer = b, .name = "onload", .id = 4, .t = 2s, .node = a};
    CHECK(pattern_of(R"({"event": "send", "node": "A", "to": "B", "id": 4})").matches(sent));
    CHECK(pattern_of(R"({"message": "onload", "t": "2s"})").matches(sent));
    for (const char* other :
         {R"({"event": "receive"})", R"({"node": "B"})", R"({"to": "A"})", R"({"from": "B"})",
          R"({"to": null})", R"({"message": "delGhost"})", R"({"reason": "onload"})",
          R"({"id": 5})", R"({"t": 1})", R"({"version": 0})", R"({"route": "local"})",
          R"({"awaiting": []})"}) {
        CAPTURE(other);
        CHECK_FALSE(pattern_of(other).matches(sent));
    }
    CHECK_FALSE(Pattern{.entity = EntityId{0}}.matches(sent));
    CHECK_FALSE(Pattern{.space = SpaceId{0}}.matches(sent));
    CHECK(pattern_of(R"({"to": null})").matches({.event = Event::base_route}));

    const Fact removal{.event = Event::cell_remove, .awaiting = {a, b}};
    CHECK(pattern_of(R"({"awaiting": ["B", "A"]})").matches(removal));
    CHECK_FALSE(pattern_of(R"({"awaiting": ["A"]})").matches(removal));
}

// Refusals

struct BadInput {
    std::string input;
    std::string_view message;
};

template <class Load>
std::string refusal_of(const Load& load) {
    try {
        load();
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

void check_refusals(std::string_view before, std::string_view after,
                    const std::vector<BadInput>& refusals) {
    for (const BadInput& refusal : refusals) {
        const std::string text = std::string(before) + refusal.input + std::string(after);
        const std::string message = refusal_of([&] { parse(text); });
        CAPTURE(refusal.input.substr(0, 200), refusal.message, message);
        CHECK(tests::contains(message, refusal.message));
    }
}

constexpr std::string_view before_step = R"({"spaces": {"w": {"grid": [2, 1], "size": [9, 9]}},
    "entities": {"bat": {"at": [1, 1], "base": false}, "hero": {"at": [1, 1], "properties":
        {"hp": 1, "gold": {"value": 1, "flags": "BASE"}}}},
    "steps": [{"wait": "1s"}, )";

// clang-format off
TEST_CASE("a file that is not a scenario is refused") {
    check_refusals("", "", {
        {"", "s.json: the file is empty"},
        {" // nothing\n", "s.json: the file is empty"},
        {"[]", "s.json:1: expected a scenario, which is an object, found an empty list"},
        {"{\n  \"seed\": 1,\n}", "s.json:3:1: syntax error"},
        {R"({"seed": 1,})", "a comma too many"},
        {R"({"apps": ["A",]})", "a comma too many"},
        {R"({"seed": 1 "name": ""})", "is a comma missing"},
        {R"({"steps": [{} {}]})", "is a comma missing"},
        {R"({"ghostDistance": 50})", "write config.ghostDistance"},
        {R"({"expect": "progress"})", "expected an object such as"},
        {"{} {}", "s.json:1:4: syntax error"},
        {"{\"name\": \"\xFF\"}", "ill-formed UTF-8"},
        {std::string("{}\0{", 4), "save it as UTF-8"},
        {R"({"seed": 1e999})", "the number is too large"},
        {"{\"seed\": 1,\n\"seed\": 1}", R"(s.json:2: seed: duplicate key "seed", first given on line 1)"},
        {std::string(100'000, '['), "nested more than 256 deep"},
        {R"({"format": 2, "novelty": 1})", "format 2 is newer"},
    });
    CHECK(tests::contains(refusal_of([] { load_scenario(GHOSTSIM_SOURCE_DIR); }), "is a folder"));
    CHECK(tests::contains(refusal_of([] { load_scenario("absent.json"); }), "absent.json: cannot read the file: No such file"));
}

TEST_CASE("bad settings and worlds are refused with the place and the cause") {
    check_refusals("{", "}", {
        {R"("sede": 1)", R"(s.json:1: sede: unknown key "sede"; did you mean "seed"?)"},
        {R"("seed": "1")", R"(seed: expected a whole number, found the text "1")"},
        {R"("seed": 1.5)", "expected a whole number"},
        {R"("seed": -1)", "-1 is out of range"},
        {R"("base_apps": 10)", "10 is out of range"},
        {R"("protocol": "raft")", R"(this version does not model a protocol "raft")"},
        {R"("profile": "x")", R"(the choices are "repaired", "stock")"},
        {R"("mutants": ["run-duplicate"])", R"(mutants[0]: unknown mutant "run-duplicate"; did you mean "run-duplicates"?)"},
        {R"("config": {"ghostdistance": 1})", R"(did you mean "ghostDistance"?)"},
        {R"("config": {"backupPeriod": "1s"})", R"(did you mean "cellApp/backupPeriod"?)"},
        {R"("config": {"ghostDistance": 1, "cellApp/ghostDistance": 1})", "the same option"},
        {R"("config": {"gameUpdateHertz": 0})", "0 is out of range"},
        {R"("config": {"ghostDistance": 1, "maxAoIRadius": 2})", "config: cellApp/maxAoIRadius is 2 m"},
        {R"("network": {"drop": 10})", "network.drop: 10 is out of range: it must be from 0 to 1"},
        {R"("network": {"drop": 1e-9})", "the least above 0 is 0.000001"},
        {R"("network": {"latency": ["2ms", "1ms"]})", "is above the most"},
        {R"("spaces": {"w": {"cells": {"A": [0, 0, 2, 2], "B": [1, 0, 3, 2]}}})", "spaces.w.cells: cells A and B overlap"},
        {R"("spaces": {"w": {"cells": {"A": [0, 0, 1, 2], "B": [2, 0, 3, 2]}}})", "spaces.w.cells: the cells leave a gap"},
        {R"("spaces": {"w": {"cells": {"A": [0, 0, 1]}}})", "expected a rectangle"},
        {R"("spaces": {"w": {"cells": {"A": [0, 0, 1, 1]}, "size": [1, 1]}})", "not both"},
        {R"("spaces": {"my world": {"grid": [1, 1]}})", R"(spaces["my world"]: missing key "size")"},
        {R"("spaces": {"w": {"grid": [1000, 1000], "size": [9, 9]}})", "more than 1024 CellApps"},
        {R"("apps": ["client:x"])", "is reserved"},
        {R"("apps": ["A", "A"])", R"(apps[1]: "A" is listed twice)"},
        {R"("expect": {"violation": "single_real"})", R"(did you mean "single-real"?)"},
    });
    check_refusals(R"({"spaces": {"w": {"grid": [1, 1], "size": [9, 9]}},)", "}", {
        {R"("entities": {"e": {}})", R"(entities.e: missing key "at")"},
        {R"("entities": {"e": {"at": [1e13, 0]}})", "entities.e.at[0]: 10000000000000 is out of range"},
        {R"("entities": {"e": {"at": [0, 0], "client": 1}})", R"(expected true, false or "offline")"},
        {R"("entities": {"e": {"at": [0, 0], "client": true, "base": false}})", "a client needs a Base"},
        {R"("entities": {"e": {"at": [0, 0], "rides": "e"}})", "does not model a vehicle that itself rides"},
        {R"("entities": {"e": {"rides": "f"}, "f": {"at": [0, 0], "cell": false}})", "must start with cell entities"},
        {R"("types": {"Orc": {}}, "entities": {"e": {"at": [0, 0], "type": "orc"}})", R"(did you mean "Orc"?)"},
        {R"("types": {"Orc": {"at": [0, 0]}})", R"(types.Orc.at: unknown key)"},
        {R"("types": {"Orc": {"methods": {"f": {"exposed": "OWN"}}}})", "unknown exposure"},
        {R"("types": {"Orc": {"base": false, "properties": {"p": {"value": 1, "flags": "BASE"}}}})", "would live on the Base"},
        {R"("types": {"Orc": {"properties": {"p": {"value": 1, "flags": "OWN_CLIENT", "latest_only": true}}}})", "that other clients see"},
        {R"("types": {"Orc": {"properties": {"a": {"value": 1, "detail_distance": 1}, "b": {"value": 1, "detail_distance": 2}, "c": {"value": 1, "detail_distance": 3}, "d": {"value": 1, "detail_distance": 4}}}})", "only 3 different detail distances"},
        {R"("entities": {"e": {"at": [0, 0], "base": false, "cell": false}})", "needs a Base"},
        {R"("entities": {"e": {"at": [0, 0], "offloads": 65536}})", "from 0 to 65535"},
        {R"("entities": {"e": {"at": [0, 0], "properties": {"p": {"flags": "BASE"}}}})", R"(missing key "value")"},
        {R"("crowd": {"count": 1, "clients": 2})", "crowd.clients: 2 is out of range"},
        {R"("crowd": [{"count": 1000000}, {"count": 1}])", "more than 1000000 walkers"},
    });
}

TEST_CASE("bad steps are refused with the place and the cause") {
    check_refusals(before_step, "]}", {
        {"\n{\"offload\": {\"entity\": \"hero\",\n\"to\": \"b\"}}", R"(s.json:6: steps[1].offload.to: unknown CellApp "b"; did you mean "B"?)"},
        {R"({"offload": {"entity": "hero", "to": "base"}})", R"("base" is not a CellApp)"},
        {R"({"ofload": {}})", R"(unknown step "ofload"; did you mean "offload"?)"},
        {R"({"wait": "1s", "settle": true})", "a step has one key"},
        {R"({"crash": "a"})", R"(did you mean "A"?)"},
        {R"({"crash": {"node": "A", "in_flight": "kep"}})", R"(did you mean "keep"?)"},
        {R"({"slow": {"node": "A", "by": "3min"}})", "out of range"},
        {R"({"drift": {"node": "A", "by": "5%"}})", "a fraction such as 0.05 or -0.05"},
        {R"({"drift": {"node": "A", "by": -0.9}})", "out of range"},
        {R"({"until": {"event": "death.declare", "reason": "timout"}})", R"(did you mean "timeout"?)"},
        {R"({"until": {"event": "callback", "name": "onCellAppDeat"}})", R"(did you mean "onCellAppDeath"?)"},
        {R"({"until": {"event": "real.gain", "cause": "restor"}})", R"(did you mean "restore"?)"},
        {R"({"wait": 5})", "steps[1].wait: missing unit"},
        {R"({"wait": "5"})", "missing unit"},
        {R"({"wait": "5sec"})", R"(unknown unit "sec")"},
        {R"({"wait": "-1s"})", "out of range"},
        {R"({"wait": "1441min"})", "out of range"},
        {R"({"wait": "nans"})", "expected a duration"},
        {R"({"settle": false})", "expected true"},
        {R"({"destroy": "heor"})", R"(unknown entity "heor"; did you mean "hero"?)"},
        {R"({"set": {"entity": "hero", "property": "HP", "value": 1}})", R"(did you mean "hp"?)"},
        {R"({"logout": "hero"})", R"("hero" has no client)"},
        {R"({"save": "bat"})", "has no Base"},
        {R"({"call": {"entity": "hero", "name": "f", "via": "cell"}})", "the Base passes calls on"},
        {R"({"call": {"entity": "hero", "name": "f", "to": "all_clients", "do": [{"destroy": "hero"}]}})", "cannot have a script"},
        {R"({"hold": {"from": "A", "to": "client:*"}})", "no entity has a client"},
        {R"({"call": {"entity": "bat", "name": "f", "to": "base"}})", R"("bat" has no Base)"},
        {R"({"call": {"entity": "hero", "name": "f", "from": "client"}})", "has no client"},
        {R"({"call": {"entity": "hero", "name": "f", "do": [{"wait": "1s"}]}})", "call.do[0].wait: a script cannot do this"},
        {R"({"call": {"entity": "hero", "name": "f", "do": [{"offload": {}}]}})", "a script cannot do this"},
        {R"({"on": {"entity": "hero", "callback": "set_gold"}})", "unknown callback"},
        {R"({"teleport": {"entity": "hero"}})", R"(missing key "near")"},
        {R"({"teleport": {"entity": "hero", "to": [1, 1], "app": "A"}})", R"(needs "near")"},
        {R"({"teleport": {"entity": "hero", "near": "bat", "to": [1, 1], "from": "base"}})", "the Base can ask only"},
        {R"({"destroy_cell_entity": "bat"})", "has no Base"},
        {R"({"add_cell": {"app": "A", "x": 1, "z": 1}})", "give only one"},
        {R"({"move_border": {"app": "A"}})", R"(missing key "x" or "z")"},
        {R"({"hold": {"from": "A"}})", R"(missing key "to")"},
        {R"({"hold": {"from": "A", "to": "gateway"}})", R"(unknown node "gateway")"},
        {R"({"drop": {"from": "A", "to": "B", "message": "onLoad"}})", R"(did you mean "onload"?)"},
        {R"({"drop": {"from": "A", "to": "B", "by": "1s"}})", R"(unknown key "by")"},
        {R"({"partition": [["A", "B"]]})", "at least two lists"},
        {R"({"partition": [["A"], ["B", "A"]]})", R"("A" is on two sides)"},
        {R"({"fire": {"node": "A", "timer": "tock"}})", R"(did you mean "tick"?)"},
    });
}

TEST_CASE("an assert that could not fail is refused") {
    check_refusals(std::string(before_step) + R"({"assert": )", "}]}", {
        {"{}", "asserts nothing"},
        {R"({"saw": [], "real": {}})", "asserts nothing"},
        {R"({"entity": {"hero": {}}})", "asserts nothing"},
        {R"({"count": {"of": {"event": "send"}}})", "asserts nothing"},
        {R"({"metric": {"offloads": {"min": 2, "max": 1}}})", R"("min" is above "max")"},
        {R"({"metric": {"ofloads": {"min": 1}}})", R"(did you mean "offloads"?)"},
        {R"({"real": {"hero": "A"}, "entity": {"hero": {"real": "B"}}})", "also expects something else"},
        {R"({"never": {"event": "real.gian"}})", R"(did you mean "real.gain"?)"},
        {R"({"never": {"event": "send", "from": "A"}})", R"(never.from: send has no key "from")"},
        {R"({"never": {"to": "A", "from": "B"}})", "no event has all of these keys"},
        {R"({"never": {"message": "delGost"}})", R"(did you mean "delGhost"?)"},
        {R"({"never": {"event": "callback", "name": "onLeftcell"}})", R"(did you mean "onLeftCell"?)"},
        {R"({"never": {"name": "onLeftcell"}})", R"(did you mean "onLeftCell"?)"},
        {R"({"never": {"cause": "ofload"}})", R"(did you mean "offload"?)"},
        {R"({"never": {"event": "property.copy", "name": "HP"}})", R"(did you mean "hp"?)"},
        {R"({"never": {"place": "rows"}})", R"(did you mean "row"?)"},
        {R"({"entity": {"hero": {"sees": []}}})", "has no client"},
        {R"({"metric": {"aoi_late_ms.p98": {"max": 1}}})", "unknown metric"},
        {R"({"never": {"route": "mail"}})", "unknown route"},
    });
}

TEST_CASE("a bad flag is blamed, not the file") {
    const auto blame = [](const Overrides& flags) {
        return refusal_of([&] { parse(R"({"seed": 1, "config": {"maxAoIRadius": 50}, "steps": []})", flags); });
    };
    CHECK(blame({.settings = {"network.drop=2"}}).starts_with("--set network.drop=2: network.drop: 2 is out of range"));
    CHECK(blame({.settings = {"netwrok.drop=1"}}).starts_with("--set netwrok.drop=1: netwrok: unknown key"));
    CHECK(blame({.settings = {"config.ghostDistance=10"}}).starts_with("--set config.ghostDistance=10: "));
    CHECK(blame({.settings = {"seed.x=1"}}).starts_with("--set seed.x=1: seed: this is a single value"));
    CHECK(blame({.settings = {"steps[0].wait=1s"}}).starts_with("--set steps[0].wait=1s: steps: this list of 0 has no item"));
    CHECK(blame({.settings = {"seed"}}).starts_with("--set seed: expected PATH=VALUE"));
    CHECK(blame({.settings = {"=1"}}).starts_with("--set =1: the path has an empty key"));
    CHECK(blame({.profile = "stok"}).starts_with("--profile stok: "));
    CHECK(blame({.mutants = {"MUT-999"}}).starts_with("--mutant MUT-999: unknown mutant"));
}
// clang-format on

}  // namespace
}  // namespace ghostsim::scenarios
