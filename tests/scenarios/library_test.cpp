#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/tests/scenarios/bundled.hpp>

namespace ghostsim::scenarios {
namespace {

namespace fs = std::filesystem;

// Without optimisation, each round over the library takes most of a minute.
#ifdef NDEBUG
constexpr int seed_count = 5;
#else
constexpr int seed_count = 1;
#endif

void check_passes(const Scenario& scenario) {
    const Outcome outcome = run(scenario);
    CAPTURE(outcome.complaint.value_or(""), outcome.symptom);
    CHECK(outcome.passed);
}

TEST_CASE("every bundled scenario passes, whatever the seed") {
    for (const char* folder : {"library", "findings"}) {
        for (const fs::path& file : files_in(folder)) {
            CAPTURE(file);
            Scenario scenario = load_scenario(file);
            for (int round = 0; round < seed_count; ++round, ++scenario.seed) {
                check_passes(scenario);
            }
        }
    }
}

/// Returns the properties that fail.
std::set<std::string> check_mutants_of_rival(const Protocol& protocol) {
    std::set<std::string> catchers;
    for (const SwitchInfo& rule : protocol.switches) {
        CAPTURE(protocol.name, rule.id);
        const fs::path file = bundled("library") / protocol.name / "mutants" / rule.mutant;
        const Outcome outcome =
            run(load_scenario(file.string() + ".json", {.mutants = {std::string(rule.id)}}));
        CHECK_FALSE(outcome.passed);
        CHECK((!outcome.violations.empty() || !rule.harmless_because.empty()));
        for (const Violation& violation : outcome.violations) {
            catchers.insert(violation.property);
        }
    }
    return catchers;
}

TEST_CASE("each guard's scenario fails under its mutant") {
    std::set<std::string> catchers;
    for (const Protocol* rival : all_protocols().subspan(1)) {
        catchers.merge(check_mutants_of_rival(*rival));
    }
    for (const SwitchInfo& guard : all_protocols().front()->switches) {
        if (guard.kind != SwitchKind::guard) {
            continue;
        }
        CAPTURE(guard.id);
        const fs::path file = bundled("library/mutants/" + std::string(guard.mutant) + ".json");
        const Scenario scenario = load_scenario(file, {.mutants = {std::string(guard.id)}});
        const Outcome outcome = run(scenario);
        CHECK_FALSE(outcome.passed);
        // A guard that a repair makes harmless is shown without that repair.
        const bool lacks_repair = scenario.mutants.count() > 1;
        CHECK((!lacks_repair || !guard.harmless_because.empty()));
        CHECK(outcome.violations.empty() == (!guard.harmless_because.empty() && !lacks_repair));
        for (const Violation& violation : outcome.violations) {
            catchers.insert(violation.property);
            CHECK_FALSE(violation.recent_facts.empty());
        }
    }
    for (const properties::PropertyInfo& property : properties::all_properties()) {
        CAPTURE(property.name);
        CHECK(catchers.contains(std::string(property.name)));
    }
}

TEST_CASE("each repair has a finding that it mends, and that fails under stock") {
    Switches mended;
    for (const fs::path& file : files_in("findings")) {
        Scenario scenario = load_scenario(file);
        if (scenario.mutants.none()) {
            continue;
        }
        CAPTURE(file);
        CHECK(scenario.mutants.count() == 1);
        CHECK(scenario.expected_violation);
        mended |= scenario.mutants;
        const std::string_view id = ids_in(scenario.mutants, *scenario.protocol).front();
        const bool is_tolerated = id == "FIX-25" || id == "FIX-26" || id == "FIX-27";

        scenario.mutants.reset();
        scenario.expected_violation.reset();
        check_passes(scenario);
        scenario.profile = Profile::stock;
        // Stock is allowed a view that stays wrong (AOI-26). With the same rules off, repaired is
        // not.
        const Outcome as_stock = run(scenario);
        const Outcome unforgiven = run(with_rules_on(scenario, {}));
        CHECK_FALSE(unforgiven.violations.empty());
        CHECK(as_stock.violations.empty() == is_tolerated);
    }
    const auto switches = all_protocols().front()->switches;
    for (std::size_t index = 0; index < switches.size(); ++index) {
        CAPTURE(switches[index].id);
        CHECK(mended[index] == (switches[index].kind == SwitchKind::repair));
    }
}

TEST_CASE("a forwarding loop does not fill a violation's recent facts") {
    const Outcome outcome =
        run(load_scenario(bundled("findings/drop-unexpected-messages.delayed-onload.json")));
    REQUIRE_FALSE(outcome.violations.empty());
    const std::vector<std::string>& recent = outcome.violations.front().recent_facts;
    CHECK(std::ranges::count_if(recent, [](const std::string& fact) {
              return tests::contains(fact, "forwardedBaseEntityPacket");
          }) <= 6);
    CHECK(std::ranges::any_of(
        recent, [](const std::string& fact) { return tests::contains(fact, "ghostSetNextReal"); }));
}

Outcome run_steps(const std::string& steps, const std::string& more = "") {
    return run(parse_scenario(
        R"({"spaces": {"w": {"grid": [2, 1], "size": [400, 200]}}, "placement": "manual",
        "entities": {"hero": {"at": [10, 10], "properties": {"hp": 1}}}, "steps": [)" +
            steps + "]" + more + "}",
        "test"));
}

TEST_CASE("a step that cannot apply or does not hold fails the scenario, and says why") {
    const std::string offload = R"({"offload": {"entity": "hero", "to": "B"}})";
    const std::string moved = offload + R"(, {"settle": true}, )";
    const std::map<std::string, std::string> complaints{
        {offload + "," + offload, "steps[1] at 0.200 s"},
        {offload + R"(, {"destroy": "hero"})", "in flight"},
        {R"({"until": {"event": "real.lose"}})", "within 60 s"},
        {moved + R"({"wait": "1s"}, {"until": {"event": "real.gain"}})", "within 60 s"},
        {R"({"fire": {"node": "A", "timer": "routeRotation"}})", "not armed"},
        {R"({"partition": ["A", "B"]}, )" + offload + R"(, {"settle": true})",
         "does not come to rest"},
        {R"({"assert": {"real": {"hero": "B"}}})", "real to be B, but found A"},
        {moved + R"({"assert": {"ghosts": {"hero": []}}})", "ghosts to be [], but found [A]"},
        {R"({"assert": {"entity": {"hero": {"at": [1, 1]}}}})", "found [10, 10]"},
        {R"({"assert": {"entity": {"hero": {"space": null}}}})", "found w"},
        {R"({"assert": {"entity": {"hero": {"base_route": "B"}}}})", "base_route to be B"},
        {R"({"assert": {"entity": {"hero": {"properties": {"hp": 2}}}}})",
         "hp to be 2, but found 1"},
        {R"({"assert": {"entity": {"hero": {"saved": {"hp": 1}}}}})",
         "saved hp to be 1, but found none"},
        {R"({"assert": {"entity": {"hero": {"rides": "hero"}}}})",
         "vehicle to be hero, but found none"},
        {R"({"login": "hero"}, {"assert": {"entity": {"hero": {"sees": ["hero"]}}}})",
         "to see [hero], but found []"},
        {R"({"login": "hero"}, {"settle": true}, {"assert": {"entity": {"hero": {"view": {"hero": {"hp": 2}}}}}})",
         "view of hero's hp to be 2, but found 1"},
        {moved + R"({"assert": {"metric": {"ownerless_ms.count": {"max": 0}}}})",
         "at most 0, but it is 1"},
        {R"({"assert": {"saw": [{"event": "real.gain"}]}})", "expected to have seen"},
        {moved + R"({"assert": {"saw": [{"event": "real.gain"}, {"event": "real.lose"}]}})",
         "after"},
        {moved + R"({"assert": {"never": {"event": "real.gain"}}})", "never to see"},
        {moved + R"({"assert": {"count": {"of": {"event": "real.gain"}, "min": 2}}})",
         "at least 2, but it is 1"},
        {moved + R"({"assert": {"metric": {"offloads": {"max": 0}}}})", "at most 0, but it is 1"},
    };
    for (const auto& [steps, reason] : complaints) {
        const Outcome outcome = run_steps(steps);
        CAPTURE(steps, outcome.complaint.value_or(""));
        CHECK_FALSE(outcome.passed);
        CHECK(outcome.violations.empty());
        CHECK(tests::contains(outcome.complaint.value_or(""), reason));
    }
    CHECK(run_steps(offload + R"(, {"try": )" + offload + "}").passed);
    CHECK(run_steps(offload + R"(, {"until": {"event": "real.lose"}})").passed);
    CHECK_FALSE(run_steps(offload, R"(, "expect": {"violation": "single-real"})").passed);
}

TEST_CASE("a rider that cannot reach its vehicle fails the scenario, and says why") {
    const Outcome outcome = run(parse_scenario(
        R"({"spaces": {"w": {"grid": [2, 1], "size": [400, 200]}}, "placement": "manual",
        "entities": {"hero": {"at": [10, 10], "rides": "horse"}, "horse": {"at": [300, 10]}}})",
        "test"));
    CHECK_FALSE(outcome.passed);
    CHECK(tests::contains(outcome.complaint.value_or(""), "hero cannot ride horse"));
}

TEST_CASE("a slow link ends with the other faults, so a long backlog is no lack of progress") {
    std::string calls = R"({"wait": "1ms"})";
    for (int count = 0; count < 50; ++count) {
        calls +=
            R"(, {"call": {"entity": "hero", "name": "hop", "do": [{"teleport": {"entity": "hero", "near": "hero"}}]}})";
    }
    const Outcome outcome =
        run_steps(calls, R"(, "network": {"links": [{"from": "A", "to": "A", "latency": "3s"}]})");
    CHECK(outcome.passed);
    CHECK(outcome.stats.teleports == 50);
    CHECK(outcome.stats.simulated_us > 9'000'000);
}

TEST_CASE("the world comes to rest behind a hold") {
    const std::string hold = GENERATE(R"("from": "A", "to": "B")", R"("from": "B", "to": "A")",
                                      R"("from": "B", "to": "base")", R"("from": "*", "to": "*")");
    CAPTURE(hold);
    CHECK(run_steps(R"({"hold": {)" + hold + R"(}}, {"offload": {"entity": "hero", "to": "B"}},
        {"call": {"entity": "hero", "name": "poke"}}, {"settle": true})")
              .passed);
}

}  // namespace
}  // namespace ghostsim::scenarios
