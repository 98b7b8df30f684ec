#include <algorithm>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <ghostsim/model/bigworld/cluster.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/explore.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/sim/codec.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::scenarios {
namespace {

using End = sim::Exploration::End;
using Texts = std::vector<std::string>;

Scenario world(const std::string& name, const Texts& settings = {}, const Texts& mutants = {}) {
    return load_scenario(GHOSTSIM_SOURCE_DIR "/scenarios/library/explore/" + name + ".json",
                         {.mutants = mutants, .settings = settings});
}

std::string kinds(const std::string& list) {
    return "explore.kinds=[" + list + "]";
}

/// The counterexample, once it has been shown to fail from its file.
Counterexample refute(const Scenario& scenario, const ExploreOptions& options) {
    const ExploreResult result = explore(scenario, options);
    REQUIRE(result.counterexample);
    const Outcome replay =
        run(parse_scenario(format_scenario(result.counterexample->scenario), "counterexample"));
    CHECK(replay.violated(result.counterexample->violation.property));
    CHECK_FALSE(replay.complaint);
    return *result.counterexample;
}

/// What no renaming of CellApps changes: for each, the hero's record and what it has stored.
sim::Bytes shape_of(const Cluster& cluster, std::size_t app_count) {
    std::multiset<sim::Bytes> apps;
    for (std::size_t index = 0; index < app_count; ++index) {
        const auto* running =
            dynamic_cast<const bigworld::BigWorldCluster&>(cluster).role_of<bigworld::CellApp>(
                id_at<NodeId>(index));
        if (running == nullptr) {
            continue;
        }
        const bigworld::CellApp& app = *running;
        const EntityId hero{0};
        sim::Bytes bytes;
        sim::Writer write(bytes);
        if (const auto* record = app.entities.find(hero); record != nullptr) {
            const bigworld::Replica& replica = record->replica;
            write(record->real.has_value(), replica.version, replica.counter);
        }
        std::multiset<std::size_t> stored;
        for (const NodeId sender : app.buffers.senders_of(hero)) {
            const auto& lists = app.buffers.of({hero, sender});
            stored.insert(lists.main.size() + lists.delayed.size());
        }
        write(stored, app.cells.size(), app.routes.size());
        apps.insert(bytes);
    }
    return sim::serialise(apps);
}

struct Endings {
    std::set<sim::Bytes> states;
    std::set<sim::Bytes> shapes;
    std::uint64_t states_searched = 0;
};

Endings endings_of(const Scenario& scenario, ExploreOptions options) {
    Endings endings;
    options.on_rest = [&](const Cluster& cluster) {
        sim::Bytes bytes;
        sim::Writer writer(bytes);
        cluster.serialise(writer);
        endings.states.insert(bytes);
        endings.shapes.insert(shape_of(cluster, scenario.world.apps.size()));
    };
    const ExploreResult result = explore(scenario, options);
    REQUIRE(result.end == End::exhausted);
    endings.states_searched = result.counts.states;
    return endings;
}

void check_reductions_lose_nothing(const Scenario& scenario, std::uint32_t actions) {
    const Endings plain = endings_of(
        scenario, {.actions = actions, .uses_symmetry = false, .uses_partial_order = false});
    const Endings ordered = endings_of(scenario, {.actions = actions, .uses_symmetry = false});
    const Endings symmetric =
        endings_of(scenario, {.actions = actions, .uses_partial_order = false});
    const Endings both = endings_of(scenario, {.actions = actions});
    CHECK((ordered.states == plain.states));
    CHECK((symmetric.shapes == plain.shapes));
    CHECK((both.shapes == plain.shapes));
    CHECK(plain.shapes.size() > 1);
    CHECK(symmetric.states_searched < plain.states_searched);
}

TEST_CASE("a counterexample has the fewest actions, and fails from its file") {
    const auto [mutant, property, fewest] = GENERATE(std::tuple("MUT-19", "single-real", 1U),
                                                     std::tuple("MUT-4", "ghost-convergence", 2U),
                                                     std::tuple("MUT-16", "ghost-convergence", 1U));
    CAPTURE(mutant);
    const Scenario scenario = world("three_apps", {}, {mutant});
    const Counterexample found = refute(scenario, {.actions = 3});
    CHECK(found.violation.property == property);
    CHECK(found.actions == fewest);
    CHECK(explore(scenario, {.actions = fewest - 1}).end == End::exhausted);
}

TEST_CASE("the scenario narrows the actions") {
    const Texts without_teleport{kinds(R"("offload", "ghost", "set")")};
    CHECK(explore(world("three_apps", without_teleport, {"MUT-16"}), {.actions = 2}).end ==
          End::exhausted);

    const Texts two{kinds(R"("destroy")"), R"(entities.pet={"at": [5, 5], "base": false})"};
    Texts only_one = two;
    only_one.emplace_back("explore.entities=pet");
    CHECK(explore(world("three_apps", two), {}).counts.states == 4);
    CHECK(explore(world("three_apps", only_one), {}).counts.states == 2);
}

TEST_CASE("the scenario's own steps are taken with every order of deliveries") {
    const Texts steps{R"(steps=[{"ghost": {"entity": "hero", "on": "C"}}, {"wait": "1s"},
        {"offload": {"entity": "hero", "to": "B"}}, {"until": {"event": "real.gain"}},
        {"set": {"entity": "hero", "property": "hp", "value": 1}}, {"settle": true},
        {"assert": {"real": {"hero": "B"}}}])"};
    Scenario scenario = world("three_apps", steps, {"MUT-2"});
    CHECK(run(scenario).violations.empty());
    CHECK(refute(scenario, {.actions = 0}).actions == 0);

    scenario.mutants.reset();
    const ExploreResult result = explore(scenario, {.actions = 0});
    CHECK(result.end == End::exhausted);
    CHECK(result.interleaved_steps == 4);
}

TEST_CASE("a step that applies on no path is reported, unless it is only tried") {
    const std::string unghost = R"({"unghost":{"entity":"hero","on":"C"}})";
    const std::string placement = GENERATE("placement=manual", "placement=automatic");
    const auto untaken_in = [&](const std::string& step) {
        const Texts settings{placement, "config.ghostDistance=10",
                             "steps=[" + step + R"(, {"wait": "1ms"}])"};
        return explore(world("three_apps", settings), {.actions = 0}).untaken_steps;
    };
    CHECK(untaken_in(unghost) == Texts{unghost});
    CHECK(untaken_in(R"({"try": )" + unghost + "}").empty());
}

TEST_CASE("passes are choices, after the steps that need the clock") {
    const Texts jump{"placement=automatic", "config.ghostDistance=50",
                     R"(steps=[{"move": {"entity": "hero", "to": [190, 190]}}, {"settle": true},
                               {"move": {"entity": "hero", "to": [210, 190]}}])"};
    const ExploreResult result = explore(world("three_apps", jump), {.actions = 0});
    CHECK(result.end == End::exhausted);
    CHECK(result.timed_steps == 2);
    CHECK_FALSE(result.has_met_timeout_bound);
    CHECK(explore(world("three_apps", jump), {.actions = 0, .timeouts = 0}).has_met_timeout_bound);

    const Counterexample found = refute(world("three_apps", jump, {"MUT-4"}), {.actions = 0});
    CHECK(found.scenario.world.placement == Placement::automatic);
}

TEST_CASE("a cell's removal is searched through its ticks and rounds") {
    const Scenario scenario =
        world("cell_removal", {kinds(R"("teleport", "remove_cell")")}, {"MUT-25"});
    CHECK(refute(scenario, {.actions = 1}).violation.property == "cell-deletion");
}

TEST_CASE("a Base resends what a ghost dropped, so that costs only time") {
    const Scenario scenario =
        world("base_and_calls", {kinds(R"("offload", "call")")}, {"CHAN-M10"});
    const ExploreResult result = explore(scenario, {.actions = 2});
    CHECK(result.end == End::exhausted);
    CHECK_FALSE(result.has_met_timeout_bound);
    CHECK(explore(scenario, {.actions = 2, .timeouts = 0}).has_met_timeout_bound);
}

TEST_CASE("a crash is tried at every point, once") {
    const Texts crash_in_offload{kinds(R"("offload", "crash")")};
    CHECK(explore(world("one_crash", crash_in_offload), {.actions = 1}).end == End::exhausted);
    CHECK(refute(world("one_crash", crash_in_offload, {"DEATH-13"}), {.actions = 2}).actions == 2);

    const Texts crash_only{kinds(R"("crash")")};
    CHECK(endings_of(world("one_crash", crash_only), {.actions = 2}).states ==
          endings_of(world("one_crash", crash_only), {.actions = 1}).states);
}

TEST_CASE("partial order loses no ending around a crash", "[.thorough]") {
    const Scenario scenario = world("one_crash");
    CHECK((endings_of(scenario, {.actions = 2}).states ==
           endings_of(scenario, {.actions = 2, .uses_partial_order = false}).states));
}

TEST_CASE("worlds that cannot be explored are refused") {
    CHECK_THROWS_AS(explore(world("three_apps", {R"(crowd={"count": 5, "speed": 1})"}), {}),
                    InputError);
    CHECK_THROWS_AS(explore(world("three_apps", {"entities={}"}), {}), InputError);
    CHECK_THROWS_AS(explore(world("three_apps", {kinds(R"("call")")}), {}), InputError);
    CHECK_THROWS_AS(world("three_apps", {kinds("")}), InputError);
    CHECK_THROWS_AS(world("three_apps", {kinds(R"("ofload")")}), InputError);
}

TEST_CASE("the reductions lose no ending") {
    check_reductions_lose_nothing(world("three_apps"), 2);
}

TEST_CASE("the reductions lose no ending of deeper searches", "[.long]") {
    const auto [name, setting, actions] =
        GENERATE(std::tuple("three_apps", "name=all", 3U), std::tuple("four_apps", "name=all", 3U),
                 std::tuple("base_and_calls", "name=all", 2U),
                 std::tuple("cell_removal", R"(explore.kinds=["offload", "remove_cell"])", 2U));
    CAPTURE(name, setting);
    check_reductions_lose_nothing(world(name, {setting}), actions);
}

TEST_CASE("symmetry loses no ending where BUF-10 picks between lifespans by address", "[.long]") {
    check_reductions_lose_nothing(world("four_apps", {kinds(R"("ghost", "teleport")")}), 5);
}

/// Returns how many mutants were caught.
std::size_t check_reductions_lose_no_violation(std::uint32_t actions) {
    std::size_t caught_count = 0;
    for (const SwitchInfo& rule : all_protocols().front()->switches) {
        CAPTURE(rule.id);
        const Scenario scenario = world("three_apps", {}, {std::string(rule.id)});
        const ExploreResult plain = explore(
            scenario, {.actions = actions, .uses_symmetry = false, .uses_partial_order = false});
        CHECK(explore(scenario, {.actions = actions}).actions_exhausted == plain.actions_exhausted);
        caught_count += plain.counterexample ? 1 : 0;
    }
    return caught_count;
}

TEST_CASE("the reductions lose no violation, and find none sooner", "[.thorough]") {
    CHECK(check_reductions_lose_no_violation(2) >= 12);
}

TEST_CASE("the reductions lose no violation of three actions", "[.long]") {
    CHECK(check_reductions_lose_no_violation(3) >= 15);
}

TEST_CASE("a scenario's own order of delivery is among those that are tried", "[.thorough]") {
    const std::string name =
        GENERATE("calls-pass-stored-onload", "close-teleport-at-once", "forget-former-cells",
                 "drop-unexpected-messages.delayed-onload", "live-overtakes-stored.at-real");
    CAPTURE(name);
    const Scenario scenario =
        load_scenario(GHOSTSIM_SOURCE_DIR "/scenarios/findings/" + name + ".json");
    CHECK(refute(scenario, {.actions = 0}).actions == 0);
}

TEST_CASE("a forwarding loop is a violation, although it reaches no new state", "[.long]") {
    const Scenario scenario =
        load_scenario(GHOSTSIM_SOURCE_DIR "/scenarios/findings/route-by-last-ghost.json");
    CHECK(refute(scenario, {.actions = 0}).violation.property == "progress");
}

}  // namespace
}  // namespace ghostsim::scenarios
