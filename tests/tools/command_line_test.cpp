#include <algorithm>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include <ghostsim/scenarios/metrics.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

/// The lines after "Examples:", without their indentation.
std::vector<std::string> examples_in(const std::string& help) {
    const std::string heading = "Examples:";
    const std::size_t start = help.find(heading);
    REQUIRE(start != std::string::npos);
    std::istringstream rest(help.substr(start + heading.size()));
    std::vector<std::string> examples;
    for (std::string line; std::getline(rest >> std::ws, line);) {
        examples.push_back(line);
    }
    return examples;
}

/// Runs the examples in order, in an empty folder. Any other text after them fails as a command.
void follow_examples(const std::string& command) {
    const Sandbox sandbox;
    const Finished help = sandbox.shell("ghostsim " + command + " --help");
    INFO(help.out);
    REQUIRE(help.status == 0);
    const std::vector<std::string> examples = examples_in(help.out);
    CHECK(std::ranges::any_of(examples, [&](const std::string& example) {
        return contains(example, "ghostsim " + command);
    }));
    for (const std::string& example : examples) {
        const Finished finished = sandbox.shell(example);
        INFO(example << '\n' << finished.out << finished.err);
        CHECK(finished.status == (example.ends_with("# exits 1") ? 1 : 0));
        // From 2.5 on, CLI11 breaks a longer line.
        CHECK(example.size() <= 78);
    }
}

TEST_CASE_METHOD(Scenarios, "help and the version go to standard output") {
    CHECK(output_of("ghostsim --version").starts_with("ghostsim 0."));
    CHECK(output_of("ghostsim help") == output_of("ghostsim --help"));
    CHECK(output_of("ghostsim help run") == output_of("ghostsim run --help"));
}

TEST_CASE_METHOD(Scenarios, "the help of every command ends with examples that work") {
    const std::string refusal = shell("ghostsim good.json").err;
    const std::string lead = "the commands are ";
    REQUIRE(contains(refusal, lead));
    const std::size_t start = refusal.find(lead) + lead.size();
    std::istringstream names(refusal.substr(start, refusal.find('\n') - start));
    int count = 0;
    for (std::string command; std::getline(names >> std::ws, command, ','); ++count) {
        follow_examples(command);
    }
    CHECK(count >= 13);
    follow_examples("");
}

TEST_CASE_METHOD(Scenarios, "bad usage and bad input exit with 2 and name the cause") {
    const auto [arguments, cause] = GENERATE(table<std::string, std::string>({
        {"", "ghostsim [OPTIONS] [SUBCOMMAND]"},
        {"dance", "dance"},
        {"runn good.json", R"(did you mean "run"?)"},
        {"--seed 1 run good.json", "--seed must follow a command"},
        {"run", "SCENARIO"},
        {"run", "ghostsim run --help"},
        {"run good.json --profle=stock", "did you mean --profile?"},
        {"run log.jsonl", "use `check`"},
        {"check typo.json", "use `run`"},
        {"shrink good.json small.json", "small.json\"\n--output is required"},
        {"shrink broken.json -o good.json/small.json", "--output"},
        {"run good.json --loud", "--loud"},
        {"run good.json --junit ''", "--junit"},
        {"run missing.json", "missing.json"},
        {"run typo.json --json", "typo.json"},
        {"run good.json --seed -1", "--seed"},
        {"run good.json --mutant MUT-999", "MUT-999"},
        {"run good.json good.json --trace t.jsonl", "--trace"},
        {"fuzz --time 10", "unit"},
        {"fuzz --time 0s", "--time"},
        {"fuzz --runs 0", "--runs"},
        {"fuzz --jobs 0", "--jobs"},
        {"fuzz --strategy psychic", "swarm"},
        {"fuzz --profile shiny", "shiny"},
        {"fuzz --out good.json/failures", "good.json"},
        {"fuzz typo.json", "typo.json"},
        {"fuzz --known absent.json", "absent.json"},
        {"fuzz --known good.json", "config"},
        {"fuzz --save-known good.json/known.json", "--save-known"},
        {"fuzz --save-known .", "folder"},
        {"explore good.json --memory 4", "unit"},
        {"explore good.json --actions -1", "--actions"},
        {"shrink good.json -o small.json", "does not fail"},
        {"shrink untrue.json -o small.json", "no property fails"},
        {"mutants --profile stock", "repaired"},
        {"mutants --mutant MUT-99", "MUT-99"},
        {"render good.json", "--output"},
        {"render good.json -o a.dot --view cubist", "states"},
        {"render good.json -o a.dot --entity nobody", "nobody"},
        {"render missing.jsonl -o a.dot", "missing.jsonl"},
        {"list wishes", "mutants"},
        {"list mutants --protocol smoke", "bigworld"},
    }));
    write("log.jsonl", R"({"t": 0, "node": "A", "event": "rest"})");
    const Finished finished = shell("ghostsim " + arguments);
    INFO(arguments << '\n' << finished.err);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    CHECK(contains(finished.err, cause));
}

TEST_CASE_METHOD(Scenarios, "a result that cannot be written is an error") {
    const std::string arguments =
        GENERATE("--version", "list steps", "run good.json", "fuzz --runs 1 --seed 1");
    const Finished finished = shell("ghostsim " + arguments + " >/dev/full");
    CHECK(finished.status == 2);
    CHECK(contains(finished.err, "standard output"));
}

TEST_CASE_METHOD(Scenarios, "a passing run tells what happened") {
    const std::string account = output_of("ghostsim run good.json");
    INFO(account);
    CHECK(contains(account, "B takes over hero from A"));
    CHECK(contains(account, "hero is real on B at [210, 90.5] in world; a ghost on A"));
    CHECK(contains(account, "1 offload,"));
    CHECK(contains(account, json_of("ghostsim run good.json").at("digest").get<std::string>()));
    CHECK(contains(account, "PASS"));
}

TEST_CASE_METHOD(Scenarios, "the account of a long run stays short") {
    Json scenario = crossing();
    for (int trip = 0; trip < 30; ++trip) {
        const int x = trip % 2 == 0 ? 190 : 210;
        scenario["steps"].push_back({{"move", {{"entity", "hero"}, {"to", {x, 100}}}}});
        scenario["steps"].push_back({{"wait", "500ms"}});
    }
    write("long.json", scenario.dump());
    const std::string account = output_of("ghostsim run long.json");
    CHECK(contains(account, "31 offloads"));
    CHECK(contains(account, "What happened last"));
    CHECK(std::ranges::count(account, '\n') < 40);
}

TEST_CASE_METHOD(Scenarios, "run --json gives the final state and every metric") {
    const Json result = json_of("ghostsim run good.json");
    CHECK(result.at("scenario") == "good.json");
    CHECK(result.at("verdict") == "pass");
    CHECK(result.at("digest").get<std::string>().size() == 16);
    CHECK(result.at("violations") == Json::array());
    CHECK(result.at("entities").dump() ==
          R"({"hero":{"at":[210,90.5],"base_route":"B","ghosts":["A"],)"
          R"("properties":{"bag":["axe",2],"hp":100},"real":"B","space":"world"}})");
    CHECK(result.at("stats").size() == scenarios::metric_catalogue().size());
    CHECK(result.at("stats").at("offloads") == 1);
}

TEST_CASE_METHOD(Scenarios, "flags override the file") {
    const std::string lossy = "ghostsim run --set network.drop=0.4 good.json --seed ";
    const Json result = json_of(lossy + "1");
    CHECK(result.at("stats").at("packets_dropped") > 0);
    CHECK(json_of(lossy + "1") == result);
    CHECK(json_of(lossy + "2").at("digest") != result.at("digest"));
    CHECK(json_of("ghostsim run --mutant MUT-19 good.json", 1).at("verdict") == "fail");
}

TEST_CASE_METHOD(Scenarios, "a violation exits with 1 and tells its story") {
    const Json violation = json_of("ghostsim run broken.json", 1).at("violations").at(0);
    CHECK(violation.at("property") == "single-real");
    CHECK(violation.at("entity") == "hero");
    CHECK(violation.at("t") > 0);

    const std::string account = output_of("ghostsim run broken.json", 1);
    CHECK(contains(account,
                   "Violation of single-real: " + violation.at("message").get<std::string>()));
    CHECK(contains(account, violation.at("recent_facts").at(0).get<std::string>()));
}

TEST_CASE_METHOD(Scenarios, "an expected violation passes and is shown as such") {
    write("expected.json", crossing_with(R"({"expect": {"violation": "single-real"}})").dump());
    CHECK(contains(output_of("ghostsim run expected.json --mutant MUT-19"),
                   "Expected violation of single-real"));
    CHECK(json_of("ghostsim run expected.json", 1).contains("error"));
}

TEST_CASE_METHOD(Scenarios, "a false assert fails without a violation") {
    const Json result = json_of("ghostsim run untrue.json", 1);
    CHECK(result.at("verdict") == "fail");
    CHECK(result.at("violations").empty());
    CHECK(
        contains(output_of("ghostsim run untrue.json", 1), result.at("error").get<std::string>()));
}

TEST_CASE_METHOD(Scenarios, "a folder runs in order, at any depth") {
    write("all/notes.txt", "not a scenario");
    CHECK(contains(shell("ghostsim run all").err, "no .json file"));
    CHECK(shell("ghostsim run all").status == 2);

    for (const char* file : {"all/c.json", "all/a.json", "all/b/deep.json"}) {
        write(file, crossing().dump());
    }
    CHECK(output_of("ghostsim run all") ==
          "pass  all/a.json\npass  all/b/deep.json\npass  all/c.json\n3 passed, 0 failed\n");
    CHECK(output_of("ghostsim run all broken.json", 1).ends_with("\n3 passed, 1 failed\n"));
}

TEST_CASE_METHOD(Scenarios, "a bad file does not stop the others, and JUnit has them all") {
    const Finished finished = shell("ghostsim run typo.json broken.json good.json --junit r.xml");
    CHECK(finished.status == 2);
    CHECK(contains(finished.err, "typo.json"));
    CHECK(finished.out.ends_with("pass  good.json\n1 passed, 2 failed\n"));

    CHECK(in_xml("r.xml", "//testsuite/@tests") == "3");
    CHECK(in_xml("r.xml", "//testsuite/@failures") == "1");
    CHECK(in_xml("r.xml", "//testsuite/@errors") == "1");
    CHECK(in_xml("r.xml", "//testcase[@classname='broken.json']/failure/@type") == "single-real");
    CHECK(contains(in_xml("r.xml", "//testcase[@classname='typo.json']/error"), "sead"));
    CHECK(in_xml("r.xml", "//testcase[not(*)]/@name") == "a jump");
}

TEST_CASE_METHOD(Scenarios, "names stay text in every output") {
    const std::string name = "勇者 <b>&\"'\\ ]]>\n\x1b[2J";
    Json scenario = crossing();
    scenario["name"] = name;
    scenario["entities"] = {{name, crossing()["entities"]["hero"]}};
    scenario["steps"][0]["move"]["entity"] = name;
    write("odd/latin\xe9.json", scenario.dump());

    CHECK(json_of("ghostsim run odd").at("entities").contains(name));
    const std::string account = output_of("ghostsim run odd --mutant MUT-19 --junit r.xml", 1);
    CHECK(contains(account, R"(勇者 <b>&"'\ ]]>\n\x1b[2J)"));
    CHECK_FALSE(contains(account + read("r.xml"), "\x1b"));
    CHECK_FALSE(contains(read("r.xml"), "&#27;"));
    CHECK(in_xml("r.xml", "//testcase/@name") == "勇者 <b>&\"'\\ ]]>\n\\x1b[2J");
    CHECK(in_xml("r.xml", "//testcase/@classname") == R"(odd/latin\xe9.json)");
}

TEST_CASE_METHOD(Scenarios, "a kept trace draws the same picture as its scenario") {
    const std::string view = GENERATE("sequence", "states");
    CHECK(contains(output_of("ghostsim run broken.json --trace kept/t.jsonl", 1), "FAIL"));
    const std::string render = "ghostsim render --view " + view;
    CHECK(contains(output_of(render + " kept/t.jsonl -o trace.dot"), "violates single-real"));
    CHECK(contains(output_of(render + " broken.json -o scenario.dot"), "scenario.dot"));
    CHECK(contains(read("trace.dot"), view == "states" ? "RealOnSource" : "onload"));
    CHECK(read("trace.dot") == read("scenario.dot"));

    CHECK(output_of(render + " good.json --entity hero --from 0s --until 90s -o a.svg") ==
          "Drew a.svg\n");
    CHECK(contains(read("a.svg"), "<svg"));
    CHECK(shell(render + " kept/t.jsonl -o a.dot --seed 3").status == 2);
}

TEST_CASE_METHOD(Scenarios, "a dash sends the picture to standard output") {
    CHECK(contains(output_of("ghostsim render good.json -o a.txt"), "Drew"));
    CHECK(output_of("ghostsim render good.json --format txt -o -") == read("a.txt"));
}

TEST_CASE_METHOD(Scenarios, "shrinking that is stopped saves what it has, and does not pass") {
    // The pipe opens only once ghostsim reads it, so the signal finds it listening.
    const Finished finished = shell(
        "mkfifo slow.json\n"
        "ghostsim shrink slow.json -o small.json --json &\n"
        "timeout 60 sh -c '{ kill -TERM $0; cat broken.json; } > slow.json' $!; wait $!");
    INFO(finished.err);
    REQUIRE(finished.status == 3);
    CHECK(Json::parse(finished.out).at("complete") == false);
    CHECK(contains(output_of("ghostsim run small.json", 1), "single-real"));
}

TEST_CASE_METHOD(Scenarios, "every list comes as a table and as JSON") {
    const std::string topic = GENERATE("protocols", "properties", "promises", "mutants", "probes",
                                       "options", "steps", "scenarios", "metrics", "events");
    const Json rows = json_of("ghostsim list " + topic);
    REQUIRE_FALSE(rows.empty());
    const std::string table = output_of("ghostsim list " + topic);
    CHECK(std::ranges::count(table, '\n') == std::ssize(rows) + 1);
    CHECK(contains(table, rows.back().at("name").get<std::string>()));
}

TEST_CASE_METHOD(Scenarios, "the list of steps has their fields") {
    const Json steps = json_of("ghostsim list steps");
    const auto move =
        std::ranges::find(steps, Json("move"), [](const Json& step) { return step.at("name"); });
    REQUIRE(move != steps.end());
    CHECK(move->at("required") == Json::array({"entity", "to"}));
    CHECK(move->at("optional") == Json::array({"speed", "from"}));
}

TEST_CASE_METHOD(Scenarios, "the listed defaults can be written back as they are") {
    Json scenario = crossing_with(R"({"config": null})");
    write("implicit.json", scenario.dump());
    for (const Json& option : json_of("ghostsim list options")) {
        scenario["config"][option.at("name").get<std::string>()] = option.at("default");
    }
    write("explicit.json", scenario.dump());
    CHECK(json_of("ghostsim run explicit.json").at("digest") ==
          json_of("ghostsim run implicit.json").at("digest"));
}

}  // namespace
}  // namespace ghostsim::tests
