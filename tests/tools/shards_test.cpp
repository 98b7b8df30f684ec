#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/scenarios/campaign.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

struct Shards : Scenarios {
    /// Into 1.json, 2.json and so on.
    void run_shards(const std::string& fuzz, int count) const {
        for (int index = 1; index <= count; ++index) {
            const int status =
                shell(fmt::format("{0} --shard {1}/{2} --json --out shard > {1}.json", fuzz, index,
                                  count))
                    .status;
            REQUIRE((status == 0 || status == 1));
        }
    }
};

TEST_CASE_METHOD(Shards, "merged shards equal the campaign, failures included", "[shards]") {
    write("known.jsonc", R"({"causes": ["RW-22"]})");
    const std::string fuzz =
        "ghostsim fuzz --protocol kbengine --mutant RW-G1 --known known.jsonc --runs 80 --seed 3";
    const std::string whole = output_of(fuzz + " --json --junit a.xml --save-known a.jsonc", 1);
    run_shards(fuzz, 3);
    CHECK(Json::parse(read("3.json")).at("stats").at("runs") == 26);
    CHECK(output_of("ghostsim merge 3.json 1.json 2.json --json --junit b.xml --save-known b.jsonc",
                    1) == whole);
    CHECK(read("b.xml") == read("a.xml"));
    CHECK(read("b.jsonc") == read("a.jsonc"));
}

TEST_CASE("shards of many blocks add up to the same runs, however many they are", "[shards]") {
    const auto digest_in = [](std::uint64_t count, std::uint64_t block_runs) {
        std::uint64_t digest = 0;
        for (std::uint64_t index = 1; index <= count; ++index) {
            digest += scenarios::run_campaign({.overrides = {.seed = 1, .protocol = "kbengine"},
                                               .runs = 130,
                                               .shard = scenarios::Shard{index, count, block_runs},
                                               .jobs = 2})
                          .digest;
        }
        return digest;
    };
    const std::uint64_t whole = digest_in(1, 50);
    CHECK(digest_in(3, 50) == whole);
    CHECK(digest_in(1, 130) != whole);
}

TEST_CASE("shards without a number of runs take blocks in turn", "[shards]") {
    const scenarios::Shard second{.index = 2, .count = 3, .block_runs = 10};
    CHECK(second.endless_run(0) == 10);
    CHECK(second.endless_run(9) == 19);
    CHECK(second.endless_run(10) == 40);
}

TEST_CASE_METHOD(Shards, "merge passes only a whole campaign", "[shards]") {
    const std::string fuzz = "ghostsim fuzz --runs 4 --seed 1";
    run_shards(fuzz, 2);
    CHECK(contains(output_of("ghostsim merge 1.json 2.json"), "hold in 4 runs"));
    CHECK(json_of("ghostsim merge 2.json", 3).at("missing_shards") == Json::array({1}));
    CHECK(contains(output_of("ghostsim merge 1.json 2.json --require-probes", 1), "never reached"));

    const std::string other = " --shard 2/2 --json > x.json; ghostsim merge 1.json x.json";
    const std::vector<std::pair<std::string, std::string>> refusals{
        {"ghostsim merge 1.json 1.json", "both shard 1/2"},
        {"ghostsim merge 1.json good.json", "good.json: this is not"},
        {"head -c 99 2.json > x.json; ghostsim merge x.json", "x.json:1"},
        {"ghostsim fuzz --runs 4 --seed 2" + other, "different campaigns"},
        {fuzz + " --set network.drop=0" + other, "different campaigns"},
        {fuzz + " --shard 0/2", "K from 1 to N"},
        {fuzz + " --shard 3/2", "K from 1 to N"},
        {fuzz + " --shard 2", "K from 1 to N"},
        {fuzz + " --shard 1/5", "too few"},
        {"ghostsim fuzz --shard 1/2", "needs --seed"}};
    for (const auto& [command, cause] : refusals) {
        const Finished refused = shell(command);
        INFO(command << '\n' << refused.err);
        CHECK(refused.status == 2);
        CHECK(contains(refused.err, cause));
    }
}

/// The commands of a CI file that start ghostsim.
std::vector<std::string> commands_in(std::string text) {
    for (std::size_t at = 0; (at = text.find("\\\n")) != std::string::npos;) {
        text.erase(at, 2);
    }
    std::vector<std::string> commands;
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
        line.erase(0, line.find_first_not_of(" -"));
        line.erase(0, line.starts_with("run: ") ? 5 : 0);
        if (line.starts_with("ghostsim ")) {
            commands.push_back(line);
        }
    }
    return commands;
}

TEST_CASE_METHOD(Shards, "the commands of the CI examples gate, shard and report", "[shards]") {
    const std::string file = GENERATE("github-workflow.yml", "gitlab-ci.yml");
    const std::vector<std::string> commands =
        commands_in(scenarios::format::read_file(GHOSTSIM_SOURCE_DIR "/docs/examples/ci/" + file));
    REQUIRE(commands.size() == 4);
    write("mine/a.json", crossing().dump());
    write("bw.xml", "<root><cellApp><ghostDistance>80</ghostDistance></cellApp></root>");
    const std::string variables =
        "set -u; SCENARIOS=mine CONFIG=bw.xml GATE_RUNS=3 NIGHTLY_RUNS=4 SEED=1 CI_PIPELINE_ID=1 "
        "SHARDS=2 CI_NODE_TOTAL=2 GITHUB_STEP_SUMMARY=summary.md; ";

    CHECK(contains(output_of(variables + commands[0]), "PASS"));
    CHECK(contains(output_of(variables + commands[1]), "hold in 3 runs"));
    CHECK(in_xml("results/scenarios.xml", "count(//testcase)") == "1");
    CHECK(in_xml("results/fuzz.xml", "count(//testcase) > 1 and not(//failure)") == "true");

    // At night, a rule is broken.
    for (const int index : {1, 2}) {
        CHECK(shell(fmt::format(R"({0} SHARD={1} CI_NODE_INDEX={1};
            ghostsim() {{ command ghostsim "$@" --mutant MUT-19; }}; {2})",
                                variables, index, commands[2]))
                  .status == 0);
    }
    CHECK(contains(output_of(variables + commands[3], 1), "of 4 runs failed"));
    CHECK(contains(in_xml("results/nightly.xml", "//failure"), "results/failures/"));
    CHECK(contains(output_of("ghostsim run results/failures", 1), "Violation of"));
}

}  // namespace
}  // namespace ghostsim::tests
