#include <algorithm>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/campaign/walked_states.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/tests/scenarios/bundled.hpp>
#include <ghostsim/traces/map/scene.hpp>
#include <ghostsim/traces/sentence.hpp>
#include <ghostsim/traces/states/transitions.hpp>
#include <ghostsim/traces/states/walk.hpp>

// What pictures make of real runs.
namespace ghostsim::scenarios {
namespace {

using Sentences = std::vector<std::string>;

// Without optimisation, a round over all bundled scenarios takes most of a minute.
#ifdef NDEBUG
constexpr std::size_t file_stride = 1;
#else
constexpr std::size_t file_stride = 8;
#endif

/// Notes what a map and the state machines would show.
struct Painter final : FactSink {
    void on(const Fact& fact) override {
        map.read(fact);
        states.add(walk.read(fact));
    }

    traces::map::SceneBuilder map{no_space};
    traces::states::Walk walk;
    traces::states::Tally states;
};

struct SceneryList final : FactSink {
    void on(const Fact& fact) override {
        is_in_order = is_in_order && std::exchange(latest, fact.t) <= fact.t;
        if (is_scenery(fact.event)) {
            facts.push_back(fact);
        }
    }

    std::vector<Fact> facts;
    Time latest{};
    bool is_in_order = true;
};

Scenario two_cells_with(std::string_view steps) {
    return parse_scenario(
        fmt::format(R"({{"config": {{"ghostDistance": 50}}, "network": {{"latency": "1ms"}},
                         "spaces": {{"world": {{"grid": [2, 1], "size": [400, 200]}}}},
                         "entities": {{"hero": {{"at": [100, 100]}}}}, "steps": [{}]}})",
                    steps),
        "a test");
}

/// After set-up, with the milliseconds since.
Sentences scenery_of(std::string_view steps) {
    const Scenario scenario = two_cells_with(steps);
    SceneryList seen;
    const Outcome outcome = run(scenario, {.observer = &seen, .shows_scenery = true});
    CHECK(outcome.passed);
    CHECK(seen.is_in_order);
    Sentences sentences;
    for (const Fact& fact : seen.facts) {
        if (fact.t >= outcome.start) {
            sentences.push_back(fmt::format("{} {}", (fact.t - outcome.start).count() / 1000,
                                            traces::sentence(fact, scenario.world.names)));
        }
    }
    return sentences;
}

void check_map_is_true(const traces::map::Scene& scene, const Outcome& outcome) {
    for (const auto& [id, entity] : scene.entities) {
        CAPTURE(index_of(id));
        const EntityView& truth = outcome.entities.at(index_of(id));
        std::vector<NodeId> ghosts;
        ghosts.reserve(entity.ghosts.size());
        for (const auto& [node, ghost] : entity.ghosts) {
            ghosts.push_back(node);
        }
        CHECK(ghosts == truth.ghosts);
        CHECK(entity.reals.empty() == (truth.real == no_node));
        if (truth.real != no_node) {
            const traces::map::Copy& real = entity.reals.at(truth.real);
            CHECK(real.space == truth.space);
            CHECK(real.at == truth.at);
        }
    }
}

TEST_CASE("a moved border changes the areas of both cells") {
    Sentences areas = scenery_of(
        R"({"move_border": {"space": "world", "app": "A", "x": 150}}, {"settle": true})");
    for (std::string& sentence : areas) {
        sentence.erase(0, sentence.find(' ') + 1);
    }
    std::ranges::sort(areas);
    CHECK(areas == Sentences{"the cell of A in world now covers [0, 0, 150, 200]",
                             "the cell of B in world now covers [150, 0, 400, 200]"});
}

TEST_CASE("holds and partitions are reported link by link, and end with the last step") {
    CHECK(scenery_of(R"({"hold": {"from": "A", "to": "B"}}, {"hold": {"from": "A", "to": "B"}},
                        {"wait": "5ms"}, {"partition": [["A"], ["B"]]}, {"pause": "base"},
                        {"wait": "5ms"}, {"heal": true}, {"wait": "5ms"})") ==
          Sentences{"0 the link from A to B is held", "5 the link from A to B is cut (partition)",
                    "5 the link from B to A is cut (partition)",
                    "10 the link from A to B is healed (partition)",
                    "10 the link from B to A is healed (partition)",
                    "15 the link from A to B is released"});
}

TEST_CASE("each flap of a partition is reported, unless they are too fast to draw") {
    const auto flapping = [](std::string_view down, std::string_view up) {
        return scenery_of(fmt::format(
            R"({{"partition": {{"between": [["A"], ["B"]], "one_way": true,
                                "flap": {{"down": "{}", "up": "{}"}}}}}}, {{"wait": "110ms"}})",
            down, up));
    };
    const std::string cut = " the link from A to B is cut (partition)";
    const std::string healed = " the link from A to B is healed (partition)";
    CHECK(flapping("30ms", "70ms") ==
          Sentences{"0" + cut, "30" + healed, "100" + cut, "110" + healed});
    CHECK(flapping("1us", "1us") == Sentences{"0" + cut, "110" + healed});
}

TEST_CASE("scenery reaches only an observer that asks for it, and changes no result") {
    const Scenario scenario = two_cells_with(
        R"({"hold": {"from": "A", "to": "B"}}, {"move_border": {"space": "world", "app": "A", "x": 150}},
           {"wait": "1s"}, {"assert": {"never": {"node": "A", "reason": "hold"}}})");
    SceneryList unasked;
    SceneryList asked;
    const Outcome plain = run(scenario, {.observer = &unasked});
    const Outcome recorded = run(scenario, {.observer = &asked, .shows_scenery = true});
    CHECK(unasked.facts.empty());
    CHECK_FALSE(asked.facts.empty());
    CHECK(recorded.passed);
    CHECK(recorded.digest == plain.digest);
    CHECK_THROWS_AS(two_cells_with(R"({"assert": {"never": {"event": "link.cut"}}})"), InputError);
}

TEST_CASE("in the repaired bundled scenarios, maps are true and every transition is declared") {
    std::size_t sound_count = 0;
    for (const char* folder : {"library", "findings"}) {
        const std::vector<std::filesystem::path> files = files_in(folder);
        for (std::size_t index = 0; index < files.size(); index += file_stride) {
            const std::filesystem::path& file = files[index];
            CAPTURE(file);
            Scenario scenario = load_scenario(file);
            scenario.mutants = {};
            scenario.profile = Profile::repaired;
            // A step that needs the mutant is skipped.
            for (Step& step : scenario.steps) {
                step.is_optional = true;
            }
            Painter painter;
            const Outcome outcome = run(scenario, {.observer = &painter, .shows_scenery = true});
            if (!outcome.violations.empty()) {
                continue;  // A known limit of the repairs.
            }
            ++sound_count;
            check_map_is_true(painter.map.scene(), outcome);
            for (const auto& [ends, edge] : painter.states.edges) {
                CAPTURE(info_of(ends.first).name, info_of(ends.second).name);
                CHECK(is_declared(ends.first, ends.second));
            }
        }
    }
    CHECK(sound_count > 300 / file_stride);
}

TEST_CASE("a broken guard takes a transition that is not declared") {
    using traces::states::State;
    const auto states =
        states_walked_by(load_scenario(bundled("library/mutants/delete-cell-before-acks.json"),
                                       {.mutants = {"delete-cell-before-acks"}}));
    CHECK(states.edges.contains({State::cell_awaiting_acks, State::cell_deleted}));
    CHECK_FALSE(is_declared(State::cell_awaiting_acks, State::cell_deleted));
}

}  // namespace
}  // namespace ghostsim::scenarios
