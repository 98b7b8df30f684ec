#include <algorithm>
#include <cstdint>
#include <string>

#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/fuzz/search.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>
#include <ghostsim/tests/scenarios/bundled.hpp>
#include <ghostsim/tests/scenarios/mutant_sets.hpp>

namespace ghostsim::scenarios {
namespace {

/// A walk over a border on a bad network, among bystanders.
Scenario busy_crossing(const std::string& mutant) {
    return parse_scenario(R"({
      "seed": 5,
      "config": {"ghostDistance": 50, "maxGhostsToDelete": 7},
      "network": {"latency": ["1ms", "40ms"], "drop": 0.1, "duplicate": 0.1},
      "spaces": {"world": {"grid": [3, 1], "size": [600, 200]},
                 "cave": {"cells": {"C": [0, 0, 50, 50]}}},
      "entities": {"bat": {"space": "cave", "at": [5, 5]},
                   "hero": {"space": "world", "at": [187.5, 93], "properties": {"hp": 100}}},
      "steps": [{"call": {"entity": "bat", "name": "flap"}},
                {"set": {"entity": "hero", "property": "hp", "value": 80}},
                {"wait": "137ms"},
                {"move": {"entity": "hero", "to": [233, 91], "speed": 40}},
                {"wait": "2s"},
                {"assert": {"real": {"hero": "B"}}}]
    })",
                          "a busy crossing", {.mutants = {mutant}});
}

/// From its file, and under seeds that shrinking did not try.
void check_needs_no_luck(const Scenario& small, const std::string& symptom) {
    const std::string text = format_scenario(small);
    CAPTURE(text);
    CHECK(has_fixed_network(small));
    for (std::uint64_t seed = 5000; seed < 5003; ++seed) {
        const Outcome outcome = run(parse_scenario(text, "shrunk", {.seed = seed}));
        CHECK(outcome.symptom == symptom);
        CHECK_FALSE(outcome.complaint);
    }
}

bool has_forced_steps(const Scenario& scenario) {
    return std::ranges::any_of(
        scenario.steps, [&](const Step& step) { return shrinking::is_forced(step, scenario); });
}

TEST_CASE("a failure from movement shrinks to that movement") {
    const Scenario large = busy_crossing("MUT-19");
    const ShrinkResult result = shrink(large, {});
    const Scenario& small = result.scenario;
    CHECK(result.is_complete);
    CHECK(result.luck == Luck::none);
    check_needs_no_luck(small, run(large).symptom);

    CHECK(small.world.entities.size() == 1);
    CHECK(small.world.apps.size() == 2);
    CHECK(small.world.spaces.size() == 1);
    CHECK(small.world.config.empty());
    CHECK(small.world.placement == Placement::automatic);
    REQUIRE(small.steps.size() == 1);
    CHECK(tests::contains(format_step(small.steps.front(), small), "move"));
}

TEST_CASE("shrinking that is cut short still gives a scenario that fails") {
    const Scenario large = busy_crossing("MUT-19");
    const ShrinkOptions options =
        GENERATE(ShrinkOptions{.effort_max = 1}, ShrinkOptions{.should_stop = [] { return true; }});
    const ShrinkResult result = shrink(large, options);
    CHECK_FALSE(result.is_complete);
    CHECK(result.luck == Luck::network);
    CHECK(run(result.scenario).symptom == run(large).symptom);
}

TEST_CASE("shrinking that is stopped on a fixed network does not claim that a seed is needed") {
    Scenario large = busy_crossing("MUT-19");
    large.network = {.quality = {std::chrono::milliseconds(1), std::chrono::milliseconds(1)}};
    const ShrinkResult result = shrink(large, {.should_stop = [] { return true; }});
    CHECK(result.luck == Luck::untested);
    CHECK(tests::contains(with_remark("", result.luck), "may need its seed"));
}

TEST_CASE("a packet that luck doubled is doubled by a step") {
    const Scenario large = parse_scenario(R"({
      "mutants": ["run-duplicates"], "network": {"duplicate": 0.9},
      "spaces": {"world": {"cells": {"A": [0, 0, 50, 50]}}}, "entities": {"hero": {"at": [5, 5]}},
      "steps": [{"call": {"entity": "hero", "name": "heal"}}, {"wait": "1s"}]
    })",
                                          "a doubled call");
    const Scenario small = shrink(large);
    check_needs_no_luck(small, run(large).symptom);
    CHECK(tests::contains(format_scenario(small), R"({"duplicate": {"from": "base")"));
}

TEST_CASE("a crowd's failure becomes one entity's jumps", "[.thorough]") {
    const Scenario large = parse_scenario(R"({
      "mutants": ["MUT-3"], "config": {"ghostDistance": 50},
      "spaces": {"world": {"grid": [2, 2], "size": [400, 400]}},
      "crowd": {"count": 20, "speed": 30}, "steps": [{"wait": "20s"}]
    })",
                                          "a crowd");
    const Scenario small = shrink(large);
    check_needs_no_luck(small, run(large).symptom);
    REQUIRE(small.world.entities.size() == 1);
    CHECK(small.world.entities.front().wander_speed == 0);
    CHECK_FALSE(has_forced_steps(small));
}

TEST_CASE("the cause of a finding is its own repair, whatever else is off") {
    const Scenario finding = load_scenario(bundled("findings/teleport-in-destroy.json"));
    Scenario stock = finding;
    stock.profile = Profile::stock;
    stock.mutants.reset();
    CHECK(cause_of(stock) == finding.mutants);
    CHECK(cause_of(finding) == finding.mutants);
    CHECK(cause_of(load_scenario(bundled("findings/limits/long-partition.json"),
                                 {.mutants = {"FIX-4"}})) == Switches());
    CHECK_FALSE(cause_of(stock, [] { return true; }));
}

void check_first_failures_get_short(const std::vector<std::string>& mutants, std::uint64_t runs) {
    std::size_t count = 0;
    std::size_t short_count = 0;
    std::size_t lucky_count = 0;
    for (const std::string& id : mutants) {
        const std::string placement = count % 2 == 0 ? "manual" : "automatic";
        CAPTURE(id, placement);
        const Generator generator({.mutants = {id}, .settings = {"placement=" + placement}},
                                  std::nullopt);
        Search search(generator, SearchStrategy::mix, 1);
        Generator::Run made = search.take(0);
        for (std::uint64_t number = 1; made.outcome.passed && number < runs; ++number) {
            made = search.take(number);
        }
        REQUIRE_FALSE(made.outcome.passed);

        const ShrinkResult result = shrink(made.scenario, {});
        CHECK(result.scenario.world.placement == made.scenario.world.placement);
        CHECK((has_forced_steps(made.scenario) || !has_forced_steps(result.scenario)));
        if (result.luck == Luck::none) {
            check_needs_no_luck(result.scenario, made.outcome.symptom);
        } else {
            CHECK(run(result.scenario).symptom == made.outcome.symptom);
            ++lucky_count;
        }
        ++count;
        short_count += result.scenario.steps.size() < 20 ? 1 : 0;
    }
    CHECK(short_count * 10 >= count * 9);
    CHECK(lucky_count * 10 <= count);
}

TEST_CASE("the first failure of each guard of a move becomes a short story", "[.long]") {
    check_first_failures_get_short(tests::guards_of_moves(), 5000);
}

TEST_CASE("the first failure of each guard of the cluster becomes a short story", "[.long]") {
    check_first_failures_get_short(tests::guards_of_the_cluster(), 50'000);
}

}  // namespace
}  // namespace ghostsim::scenarios
