#include <algorithm>
#include <filesystem>
#include <string>

#include <ghostsim/scenarios/promises.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

TEST_CASE_METHOD(Scenarios, "a campaign's result does not depend on the number of threads") {
    const std::string fuzz = "ghostsim fuzz --runs 12 --json ";
    const std::string alone = output_of(fuzz + "--seed 5 --jobs 1");
    CHECK(output_of(fuzz + "--seed 5 --jobs 3") == alone);

    const Json result = Json::parse(alone);
    CHECK(result.at("verdict") == "pass");
    CHECK(result.at("failures") == Json::array());
    CHECK(result.at("stats").at("runs") == 12);
    CHECK(result.at("stats").at("migrations") > 0);
    CHECK(Json::parse(output_of(fuzz + "--seed 6")).at("digest") != result.at("digest"));
    CHECK_FALSE(std::filesystem::exists(folder() / "ghostsim-failures"));
}

TEST_CASE_METHOD(Scenarios, "a campaign without a seed prints one that repeats it") {
    const std::string fuzz = "ghostsim fuzz good.json --runs 1";
    const Finished fresh = shell(fuzz + " --json");
    const std::string seed = Json::parse(fresh.out).at("seed").dump();
    CHECK(contains(fresh.err, "seed " + seed));
    CHECK(shell(fuzz + " --json --seed " + seed).out == fresh.out);
}

TEST_CASE_METHOD(Scenarios, "a campaign's reproducer fails in the same way under run") {
    const std::string fuzz = "ghostsim fuzz --mutant MUT-19 --runs 3 --seed 1 --out 'my finds'";
    const Json result = json_of(fuzz + " --junit r.xml", 1);
    CHECK(result.at("verdict") == "fail");
    REQUIRE_FALSE(result.at("failures").empty());
    CHECK(in_xml("r.xml", "count(//failure)") == std::to_string(result.at("failures").size()));

    const std::string summary = output_of(fuzz, 1);
    for (const Json& failure : result.at("failures")) {
        const std::string replay =
            "ghostsim run " + report::shell_word(failure.at("scenario").get<std::string>());
        CHECK(contains(summary, replay));
        CHECK(std::ranges::any_of(json_of(replay, 1).at("violations"), [&](const Json& violation) {
            return violation.at("property") == failure.at("property");
        }));
    }
}

TEST_CASE_METHOD(Scenarios, "--faults narrows what befalls a run") {
    const auto stats_with = [&](const std::string& kinds) {
        return json_of("ghostsim fuzz --seed 1 --runs 8 --faults " + kinds, 0).at("stats");
    };
    CHECK(stats_with("network").at("deaths") == 0);
    CHECK(stats_with("crash").at("deaths") > 0);
    const Finished refused = shell("ghostsim fuzz --faults crsh");
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, "crsh"));
}

TEST_CASE_METHOD(Scenarios, "a pass says so if the server was down and could not be checked") {
    const std::string run = "ghostsim run good.json ";
    CHECK_FALSE(contains(output_of(run, 0), "server is down"));
    CHECK(contains(output_of(run + R"(--set 'steps=[{"shut_down_server": true}]')", 0),
                   "the server is down, so nothing was checked at rest"));
}

// How many runs the next two take depends on the machine, so they do not judge the protocol.

TEST_CASE_METHOD(Scenarios, "a campaign ends when its time is up") {
    const Finished finished = shell("ghostsim fuzz --seed 1 --time 200ms --json");
    const Json stats = Json::parse(finished.out).at("stats");
    CHECK(stats.at("runs") > 0);
    CHECK(finished.status == (stats.at("failed_runs") == 0 ? 0 : 1));
    CHECK(contains(finished.err, "work messages/s"));
}

TEST_CASE_METHOD(Scenarios, "Ctrl-C ends a campaign and keeps what it found") {
    const std::string flags = GENERATE("", "--mutant MUT-19");
    // The first line of progress says that the campaign has begun.
    const Finished finished =
        shell("ghostsim fuzz --seed 1 --time 5min --json --junit r.xml " + flags +
              " 2>progress &\n"
              "while kill -0 $! && ! grep -qs Fuzzing progress; do sleep 0.05; done\n"
              "kill -INT $!; wait $!");
    const Json result = Json::parse(finished.out);
    CHECK(contains(read("progress"), "Stopping"));
    if (result.at("stats").at("failed_runs") == 0) {
        CHECK(finished.status == 3);
        CHECK(result.at("verdict") == "inconclusive");
        CHECK(in_xml("r.xml", "count(//skipped)") ==
              std::to_string(
                  scenarios::promised_properties(*scenarios::all_protocols().front()).size()));
    } else {
        CHECK(finished.status == 1);
        const auto saved = result.at("failures").at(0).at("scenario").get<std::string>();
        CHECK(contains(output_of("ghostsim run " + saved, 1), "Violation of"));
    }
}

TEST_CASE_METHOD(Scenarios, "saved findings are known to the next campaign") {
    const std::string fuzz = "ghostsim fuzz --mutant MUT-19 --runs 3 --seed 1";
    const Json first = json_of(fuzz + " --stop-at-first --save-known known.jsonc", 1);
    REQUIRE(first.at("failures").size() == 1);
    CHECK(first.at("failures").at(0).at("cause") == Json::array({"MUT-19"}));

    const Json second = json_of(fuzz + " --known known.jsonc --save-known again.jsonc");
    CHECK(second.at("stats").at("failed_runs") == 0);
    CHECK(second.at("stats").at("known_runs") > 0);
    CHECK(read("again.jsonc") == read("known.jsonc"));
    CHECK(contains(output_of(fuzz + " --known known.jsonc"), "PASS: nothing new"));
}

TEST_CASE_METHOD(Scenarios, "a campaign overwrites no reproducer of another") {
    const auto saved_by = [&](const std::string& mutant) {
        return json_of("ghostsim fuzz --seed 1 --runs 9 --stop-at-first --mutant " + mutant, 1)
            .at("failures")
            .at(0)
            .at("scenario");
    };
    CHECK(saved_by("MUT-19") != saved_by("MUT-19 --mutant MUT-27"));
}

TEST_CASE_METHOD(Scenarios, "unreached probes fail a campaign only if they are required") {
    const std::string fuzz = "ghostsim fuzz --runs 1 --seed 1";
    CHECK_FALSE(json_of(fuzz).at("unreached_probes").empty());
    CHECK(contains(output_of(fuzz + " --require-probes --junit r.xml", 1), "never reached in"));
    CHECK(in_xml("r.xml", "string(//failure/@type)") == "unreached-probes");
}

TEST_CASE_METHOD(Scenarios, "shrink writes the overrides into a scenario that run fails") {
    const Json result = json_of("ghostsim shrink good.json --mutant MUT-19 -o 'small one.json'");
    CHECK(result.at("luck") == "none");
    CHECK(result.at("after").at("steps") == 1);
    CHECK(json_of("ghostsim run 'small one.json'", 1).at("violations").at(0).at("property") ==
          result.at("property"));
}

TEST_CASE_METHOD(Scenarios, "shrinking a file onto itself keeps the original") {
    const std::string original = read("broken.json");
    const Json result = json_of("ghostsim shrink broken.json -o ./broken.json");
    CHECK(read(result.at("backup").get<std::string>()) == original);
    CHECK(read("broken.json") != original);
}

TEST_CASE_METHOD(Scenarios, "explore passes, refutes, or admits that it was cut short") {
    const std::string explore =
        "ghostsim explore " +
        report::shell_word(GHOSTSIM_SOURCE_DIR "/scenarios/library/explore/three_apps.json");
    const Json passed = json_of(explore + " --actions 1");
    CHECK(passed.at("verdict") == "pass");
    CHECK(passed.at("stats").at("states") > 1);
    CHECK(passed.at("stats").at("transitions") > 1);

    const Json failure = json_of(explore + " --mutant MUT-19", 1).at("failures").at(0);
    CHECK(json_of("ghostsim run " + failure.at("scenario").get<std::string>(), 1)
              .at("violations")
              .at(0)
              .at("property") == failure.at("property"));

    const std::string limit = GENERATE("--time 1ms", "--memory 1KB");
    CHECK(json_of(explore + " --actions 9 --junit r.xml " + limit, 3).at("verdict") ==
          "inconclusive");
    CHECK(in_xml("r.xml", "count(//skipped)") == "1");
}

TEST_CASE_METHOD(Scenarios, "mutants tells the caught from the harmless and from survivors") {
    const std::string mutants = "ghostsim mutants --seeds 1 --runs 3 --mutant MUT-19";
    const Json result = json_of(mutants + " --mutant MUT-27 --strategy pct --strategy swarm");
    const Json& caught = result.at("mutants").at(0);
    CHECK(caught.at("property") == "single-real");
    CHECK(caught.at("strategies").size() == 2);
    CHECK(caught.at("strategies").at("pct").at("median_runs") <= 3);
    CHECK(caught.at("shrunk").at("actions") == 1);
    CHECK(result.at("mutants").at(1).at("status") == "harmless");

    CHECK(contains(output_of(mutants + " --mutant FIX-4 --shrink 0 --junit r.xml", 1), "survived"));
    CHECK(contains(in_xml("r.xml", "string(//testcase[failure]/@name)"), "FIX-4"));
}

}  // namespace
}  // namespace ghostsim::tests
