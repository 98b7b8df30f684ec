#include <sstream>
#include <string>

#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

TEST_CASE_METHOD(Scenarios, "run measures migrations, and a scenario can assert on them") {
    Json scenario = crossing();
    scenario["steps"].push_back(
        Json::parse(R"({"assert": {"metric": {"successes": {"min": 1, "max": 1},
        "snapshot_bytes.max": {"min": 10}, "bytes": {"min": 1000}, "alerts.slow": {"max": 0}}}})"));
    write("measured.json", scenario.dump());
    CHECK(json_of("ghostsim run measured.json").at("unpromised") == Json::array());

    write("slow.json", crossing_with(R"({"steps": [{"hold": {"from": "A", "to": "B"}},
        {"offload": {"entity": "hero", "to": "B"}}, {"wait": "2s"}]})")
                           .dump());
    CHECK(contains(output_of("ghostsim run slow.json"), "Alert:    alerts.slow is 1"));
}

TEST_CASE_METHOD(Scenarios, "compare runs every protocol and profile, alike for any --jobs") {
    const std::string command = "ghostsim compare good.json --seeds 2 --set network.drop=0.1";
    const Json result = json_of(command + " --jobs 1");
    CHECK(result == json_of(command + " --jobs 3"));
    REQUIRE(result.at("variants").size() == 2 * scenarios::all_protocols().size());
    const Json& metrics = result.at("variants").at(0).at("metrics");
    CHECK(metrics.at("attempts").at("total") == 2);
    CHECK(metrics.at("bytes").at("min") < metrics.at("bytes").at("max"));
    CHECK(metrics.at("preload_ms.p50").is_null());
}

TEST_CASE_METHOD(Scenarios, "compare counts violations and skipped steps, and exits with 0") {
    write("refused.json",
          crossing_with(R"({"mutants": "MUT-19", "expect": {"violation": "call-once"},
        "steps": [{"assert": {"real": {"hero": "B"}}}, {"offload": {"entity": "hero", "to": "A"}},
                  {"move": {"entity": "hero", "to": [210, 90]}}, {"wait": "1s"}]})")
              .dump());
    const std::string command =
        "ghostsim compare refused.json --protocol bigworld --profile repaired --seeds 2 --seed 7";
    const Json variant = json_of(command).at("variants").at(0);
    const Json& twice = variant.at("properties").at("single-real").at("violations");
    CHECK(twice.at("seeds") == 2);
    CHECK(twice.at("first_seed") == 7);
    REQUIRE(variant.at("skipped_steps").size() == 1);
    CHECK(variant.at("skipped_steps").at(0).at("index") == 1);
    const std::string text = output_of(command);
    CHECK(contains(text, "Could not perform steps[1]"));
    CHECK(contains(text, "single-real fails with --profile repaired --seed 7"));
}

TEST_CASE_METHOD(Scenarios, "sweep crosses its axes, in a table that fits") {
    const std::string command =
        R"(ghostsim sweep good.json --seeds 1 --vary network.drop=0,0.1 --vary 'network.latency=["1ms","2ms"],40ms' --profile stock --profile repaired)";
    const Json variants = json_of(command + " --metric duration_ms.max").at("variants");
    REQUIRE(variants.size() == 8);
    CHECK(variants.at(1).at("values") == Json{{"network.drop", 0}, {"network.latency", "40ms"}});
    CHECK(variants.at(1).at("metrics").size() == 1);
    CHECK(variants.at(0).at("metrics").at("duration_ms.max").at("max") < 40);
    CHECK(variants.at(1).at("metrics").at("duration_ms.max").at("max") >= 40);
    std::istringstream table(output_of(command));
    for (std::string row; std::getline(table, row);) {
        CHECK(row.size() <= 120);
    }
}

TEST_CASE_METHOD(Scenarios, "names stay text in the CSV and the chart") {
    write("odd.json", crossing_with(R"({"name": "=1+1, \"<b>\" & \u001b"})").dump());
    CHECK(contains(output_of("ghostsim sweep odd.json --seeds 1 --vary 'description=@x,<y>' "
                             "--metric attempts --csv a.csv --chart a.svg"),
                   "\\x1b"));
    CHECK(
        read("a.csv") ==
        R"(scenario,protocol,profile,description,kind,name,min,median,max,total,samples,seeds,promise,why
"'=1+1, ""<b>"" & \x1b",bigworld,repaired,'@x,metric,attempts,1,1,1,1,1,,,
"'=1+1, ""<b>"" & \x1b",bigworld,repaired,<y>,metric,attempts,1,1,1,1,1,,,
)");
    CHECK(in_xml("a.svg", "string(//text)") == R"(=1+1, "<b>" & \x1b)");
    CHECK(in_xml("a.svg", "count(//text[. = 'bigworld repaired, <y>'])") == "1");
}

TEST_CASE_METHOD(Scenarios, "what no compared protocol can read is bad input") {
    write("stray.json", crossing_with(R"({"steps": [{"crash": "Z"}]})").dump());
    const auto check = [&](const std::string& arguments, const char* reason) {
        const Finished finished = shell("ghostsim " + arguments);
        CAPTURE(arguments, finished.err);
        CHECK(finished.status == 2);
        CHECK(contains(finished.err, reason));
    };
    check("compare stray.json", "steps[0].crash");
    check("compare good.json --set config.nonsense=1", "unknown option");
    check("compare good.json --mutant nonsense", "unknown mutant");
    check("compare good.json --metric byts", R"(did you mean "bytes"?)");
    check("compare good.json --chart a.png", "must end in .svg");
    check("sweep good.json", "--vary");
    check("sweep good.json --vary network.drop=0,2", "--vary network.drop=2");
    check("sweep good.json --vary seed=1 --vary seed=2", "varied twice");
    check("sweep good.json --vary profile=stock --profile stock", "cannot go with --profile");
}

}  // namespace
}  // namespace ghostsim::tests
