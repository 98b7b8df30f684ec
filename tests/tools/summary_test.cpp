#include <filesystem>
#include <string>
#include <vector>

#include <ghostsim/scenarios/report/summary.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

TEST_CASE_METHOD(Scenarios, "a search puts a picture and a page beside its reproducer") {
    const std::string search =
        GENERATE("fuzz --runs 3 --seed 1 --stop-at-first", "explore good.json");
    const Json failure =
        json_of("ghostsim " + search + " --mutant MUT-19 --summary job.md", 1).at("failures").at(0);
    const std::filesystem::path scenario = failure.at("scenario").get<std::string>();
    const auto beside = [&](const char* extension) {
        return std::filesystem::path(scenario).replace_extension(extension).string();
    };
    CHECK(failure.at("picture") == beside("svg"));
    CHECK(failure.at("page") == beside("html"));
    CHECK(contains(read(beside("svg")), "</svg>"));
    CHECK(contains(read(beside("html")), failure.at("message").get<std::string>()));

    const std::string summary = read("job.md");
    CHECK(contains(summary, "**FAIL: "));
    CHECK(contains(summary, "### 1. single-real"));
    CHECK(contains(summary, "ghostsim run " + scenario.string()));
    CHECK(contains(summary, "```mermaid\n"));
    CHECK(contains(summary, "sequenceDiagram"));
}

TEST_CASE_METHOD(Scenarios, "without Graphviz a search keeps its reproducer, page and verdict") {
    const std::string fuzz = "PATH=" + report::shell_word(GHOSTSIM_PROGRAM_DIR) +
                             " ghostsim fuzz --runs 3 --seed 1 --stop-at-first --mutant MUT-19";
    const Json failure = json_of(fuzz, 1).at("failures").at(0);
    CHECK(failure.at("picture").is_null());
    CHECK(contains(read(failure.at("page").get<std::string>()), "</html>"));
    CHECK(contains(output_of(fuzz, 1), "install graphviz"));
}

TEST_CASE_METHOD(Scenarios, "a passing search has a summary, and a bad place for one stops it") {
    CHECK(shell("ghostsim fuzz --runs 1 --seed 1 --summary job.md").status == 0);
    CHECK(contains(read("job.md"), "**PASS: "));
    CHECK_FALSE(contains(read("job.md"), "###"));

    const std::string flag = GENERATE("--summary", "--junit");
    const Finished refused = shell("ghostsim fuzz --runs 1 " + flag + " good.json/job");
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, flag + " good.json/job"));
    CHECK_FALSE(contains(refused.err, "Fuzzing"));
}

TEST_CASE("names stay text in a summary") {
    const report::Summary::Finding finding{
        .violation = {.property = "single-real", .message = "<b>a|b</b> *c* #1 &lt;\n英雄"},
        .reproducer = {.scenario = "a```b.json"}};
    const std::string text = report::markdown_of({.findings = {finding, finding}}, "ghostsim");
    CHECK(contains(text, R"(| \<b\>a\|b\</b\> \*c\* \#1 \&lt;\\n英雄 |)"));
    CHECK(contains(text, "````text\n  Replay: ghostsim run 'a```b.json'\n"));
}

TEST_CASE("a summary leaves out diagrams before it outgrows a job's page") {
    const report::Summary::Finding finding{.reproducer = {.mermaid = std::string(49'000, 'x')}};
    const std::string text =
        report::markdown_of({.findings = std::vector(60, finding)}, "ghostsim");
    CHECK(text.size() < 1'048'576);
    CHECK(contains(text, "```mermaid"));
    CHECK(contains(text, "### 60. "));
    CHECK(contains(text, "no room for the diagram"));
}

}  // namespace
}  // namespace ghostsim::tests
