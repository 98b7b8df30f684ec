#include <string>

#include <fmt/format.h>

#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

TEST_CASE_METHOD(Scenarios, "on a full disk the old result stays, and no draft", "[outputs]") {
    const auto [file, arguments] = GENERATE(table<std::string, std::string>({
        {"t.jsonl", "run good.json --trace"},
        {"r.xml", "run broken.json --junit"},
        {"r.xml", "fuzz --seed 1 --runs 1 --junit"},
        {"p.html", "render good.json -o"},
        {"p.svg", "render good.json -o"},
        {"c.csv", "compare good.json --seeds 1 --csv"},
        {"s.json", "schema -o"},
    }));
    write("out/" + file, "old");
    // No file may grow beyond 512 bytes.
    const Finished finished =
        shell(fmt::format("ulimit -f 1; ghostsim {} out/{} >/dev/null", arguments, file));
    INFO(arguments << '\n' << finished.err);
    CHECK(finished.status == 2);
    CHECK(contains(finished.err, "File too large"));
    CHECK(read("out/" + file) == "old");
    CHECK(output_of("ls -A out") == file + "\n");
}

TEST_CASE_METHOD(Scenarios, "a closed pipe is no success", "[outputs]") {
    // The schema is larger than a pipe holds.
    const std::string trap = GENERATE("", "trap '' PIPE; ");
    CHECK(output_of(trap + "{ ghostsim schema; echo $? >status; } | true").empty());
    CHECK((read("status") == "141\n" || read("status") == "2\n"));
}

TEST_CASE_METHOD(Scenarios, "a kill in mid-write leaves the old result", "[outputs]") {
    write("out/t.jsonl", "old");
    const Finished finished = shell(
        "ghostsim run good.json --set crowd.count=300 --trace out/t.jsonl &\n"
        "while kill -0 $! && set -- out/.ghostsim-* && ! [ -e \"$1\" ]; do :; done\n"
        "kill -KILL $!; wait $!");
    const std::string left = read("out/t.jsonl");
    // On a busy machine the kill may come too late.
    if (left == "old") {
        CHECK(finished.status == 137);
    } else {
        CHECK(contains(output_of("ghostsim check out/t.jsonl"), "PASS"));
    }
}

TEST_CASE_METHOD(Scenarios, "names steer no path and reach no shell", "[outputs]") {
    const std::string name = "../../$(touch run); `touch run` '\" & touch run";
    Json scenario = crossing_with(R"({"mutants": ["MUT-19"]})");
    scenario["name"] = name;
    scenario["entities"] = {{name, crossing()["entities"]["hero"]}};
    scenario["steps"][0]["move"]["entity"] = name;
    scenario["spaces"]["world"]["cells"] = {{name, {0, 0, 200, 200}}, {"-B", {200, 0, 400, 200}}};
    write("a/b/my race.json", scenario.dump());

    const std::string out = "--out 'it'\\''s $(here)'";
    const std::string account =
        output_of("cd a/b; ghostsim explore 'my race.json' --actions 0 " + out, 1);
    const std::size_t hint = account.find("ghostsim run ");
    REQUIRE(hint != std::string::npos);
    CHECK(contains(output_of("cd a/b; " + account.substr(hint, account.find('\n', hint) - hint), 1),
                   "Violation of"));
    CHECK(output_of("find . -name run").empty());
    CHECK(output_of("find a ! -path 'a/b/it*/*' | LC_ALL=C sort") ==
          "a\na/b\na/b/it's $(here)\na/b/my race.json\n");
    CHECK(output_of("LC_ALL=C ls") == "a\nbroken.json\ngood.json\ntypo.json\nuntrue.json\n");
}

}  // namespace
}  // namespace ghostsim::tests
