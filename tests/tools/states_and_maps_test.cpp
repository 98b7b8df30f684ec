#include <filesystem>
#include <string>

#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

TEST_CASE_METHOD(Scenarios, "a campaign's states are the same on any number of threads") {
    const std::string fuzz = "ghostsim fuzz --runs 6 --seed 5 --json ";
    const std::string result = output_of(fuzz + "--jobs 1 --states one.txt");
    CHECK(output_of(fuzz + "--jobs 3 --states three.txt") == result);
    CHECK(output_of(fuzz) == result);
    CHECK(read("one.txt") == read("three.txt"));
    CHECK(read("one.txt").starts_with("6 runs from seed 5\n"));
    CHECK(contains(read("one.txt"), "--> CellActive "));
    CHECK_FALSE(contains(read("one.txt"), "NOT DECLARED"));
}

TEST_CASE_METHOD(Scenarios, "fuzz refuses a picture that it could not draw before it begins") {
    const auto [flags, words] = GENERATE(table<std::string, std::string>({
        {"--states a.gif", "must end in"},
        {"--states a.html", ".mmd or .txt"},
        {"--states a.txt --machine toaster", "entity, handoff, ghost, base, cell"},
        {"--machine cell", "--states"},
        {"--states .", "a folder"},
    }));
    const Finished refused = shell("ghostsim fuzz --runs 1 " + flags);
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, words));
    CHECK_FALSE(contains(refused.err, "Fuzzing"));
}

TEST_CASE_METHOD(Scenarios, "render sums the states of several inputs, and of no other view") {
    write("a.jsonl", R"({"format": "ghostsim-trace", "version": 1}
{"t": 0, "node": "B", "event": "cell.add", "space": "world"})");
    write("b.jsonl", R"({"format": "ghostsim-trace", "version": 1}
{"t": 0, "node": "B", "event": "cell.add", "space": "world"}
{"t": 0, "node": "B", "event": "real.gain", "entity": "hero", "cause": "create"})");
    const std::string render = "ghostsim render a.jsonl b.jsonl -o sum.txt --view ";
    CHECK(contains(output_of(render + "states"), "sum.txt"));
    CHECK(contains(read("sum.txt"), "addCell x 2"));
    CHECK(contains(read("sum.txt"), "created x 1"));

    const Finished refused = shell(render + "map");
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, "--view states"));
    CHECK(contains(shell(render + "states --entity hero").err, "a.jsonl: the trace has no entity"));
}

}  // namespace
}  // namespace ghostsim::tests
