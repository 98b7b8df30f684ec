#include <string>

#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

/// Under KBEngine, a mailbox call meets a route that has expired.
Json late_call() {
    return Json::parse(R"({
      "protocol": "kbengine",
      "config": {"routeLifetime": "100ms"},
      "spaces": {"here": {"cells": {"A": [0, 0, 100, 100]}}, "there": {"cells": {"B": [0, 0, 100, 100]}}},
      "apps": ["C"],
      "entities": {"hero": {"space": "here", "at": [50, 50]}, "gate": {"space": "there", "at": [50, 50]}},
      "steps": [{"hold": {"from": "C", "to": "A"}},
                {"call": {"entity": "hero", "name": "hit", "from": "C"}},
                {"teleport": {"entity": "hero", "near": "gate"}},
                {"wait": "3s"}]
    })");
}

TEST_CASE_METHOD(Scenarios, "a lapse fails no run, but is shown and meets an expect") {
    Json scenario = late_call();
    write("late.json", scenario.dump());
    const Json result = json_of("ghostsim run late.json");
    CHECK(result.at("violations").empty());
    REQUIRE(result.at("unpromised").size() == 1);
    CHECK(result.at("unpromised").at(0).at("property") == "call-once");
    CHECK_FALSE(result.at("unpromised").at(0).at("recent_facts").empty());
    CHECK(result.at("stats").at("calls_lost") == 1);

    int promised = 0;
    for (const Json& row : json_of("ghostsim list promises --protocol kbengine")) {
        promised +=
            row.at("promise") == "promised" || row.at("promise") == "partly promised" ? 1 : 0;
    }
    const std::string text = output_of("ghostsim run late.json");
    CHECK(contains(text, "Not promised by kbengine: a route lasts"));
    CHECK(contains(text, "PASS: all " + std::to_string(promised) + " properties hold, as far as"));
    CHECK_FALSE(contains(text, "streaming"));

    scenario["expect"] = {{"violation", "call-once"}};
    write("expected.json", scenario.dump());
    CHECK(contains(output_of("ghostsim run expected.json"), "PASS: call-once lapses"));
    CHECK(contains(output_of("ghostsim run late.json expected.json"), "(call-once lapses, as"));
    CHECK(contains(output_of("ghostsim render expected.json --format txt -o /dev/stdout"),
                   "call-once"));
}

TEST_CASE_METHOD(Scenarios, "options and mutants belong to their protocol") {
    const Finished foreign = shell("ghostsim run good.json --set config.overlapBand=5");
    CHECK(foreign.status == 2);
    CHECK(contains(foreign.err, "is an option of handoff, not of bigworld"));
    CHECK(json_of("ghostsim run broken.json --protocol epoch").at("verdict") == "pass");
    CHECK(shell("ghostsim run good.json --protocol epoch --set config.overlapBand=-5").status == 2);

    const std::string sweep =
        "ghostsim sweep good.json --seeds 1 --vary config.snapshotSize=10,9000 --protocol bigworld";
    CHECK(shell(sweep).status == 2);
    CHECK(contains(output_of(sweep + " --protocol handoff"),
                   "bigworld\n  Has no option config.snapshotSize"));
}

TEST_CASE_METHOD(Scenarios, "a step that names what a protocol lacks is dropped for it alone") {
    Json scenario = late_call();
    scenario["steps"].push_back({{"hold", {{"from", "A"}, {"to", "cellappmgr"}}}});
    write("late.json", scenario.dump());
    const Json variants = json_of(
                              "ghostsim compare late.json --seeds 1 --profile repaired --protocol "
                              "bigworld --protocol kbengine")
                              .at("variants");
    CHECK(variants.at(0).at("skipped_steps").empty());
    CHECK(variants.at(0).at("ignored_options") == Json::array({"routeLifetime"}));
    const Json& kbengine = variants.at(1);
    REQUIRE(kbengine.at("skipped_steps").size() == 1);
    CHECK(kbengine.at("skipped_steps")
              .at(0)
              .at("why")
              .get<std::string>()
              .starts_with(R"(unknown node "cellappmgr")"));
    CHECK(kbengine.at("properties").at("call-once").at("lapses").at("seeds") == 1);
    CHECK(kbengine.at("properties").at("streaming").at("promise") == "does not apply");
}

}  // namespace
}  // namespace ghostsim::tests
