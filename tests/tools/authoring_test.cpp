#include <filesystem>
#include <string>

#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

TEST_CASE("every bundled file is in the program, and answers to its name", "[authoring]") {
    const std::filesystem::path folder = GHOSTSIM_SOURCE_DIR "/scenarios";
    std::size_t count = 0;
    for (const char* top : {"library", "findings"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / top)) {
            count += entry.is_regular_file() ? 1 : 0;
        }
    }
    CHECK(scenarios::bundled_files().size() == count);
    for (const scenarios::BundledFile& file : scenarios::bundled_files()) {
        INFO(file.path);
        CHECK(scenarios::read_file_or_bundled("bundled:" + file.name()) ==
              scenarios::format::read_file(folder / file.path));
    }
}

TEST_CASE_METHOD(Scenarios, "bundled scenarios run by name, but a real file wins", "[authoring]") {
    const Json digest =
        json_of("ghostsim run " +
                report::shell_word(GHOSTSIM_SOURCE_DIR
                                   "/scenarios/library/basics/border_crossing.json"))
            .at("digest");
    for (const std::string name :
         {"border_crossing", "border_crossing.json", "basics/border_crossing",
          "scenarios/library/basics/border_crossing.json"}) {
        const Json result = json_of("ghostsim run " + name);
        CHECK(result.at("scenario") == "bundled:basics/border_crossing");
        CHECK(result.at("digest") == digest);
    }
    CHECK(output_of("ghostsim run basics/").ends_with("3 passed, 0 failed\n"));

    write("border_crossing", crossing().dump());
    CHECK(json_of("ghostsim run border_crossing").at("digest") != digest);
    CHECK(json_of("ghostsim run bundled:border_crossing").at("digest") == digest);
}

TEST_CASE_METHOD(Scenarios, "every command takes a bundled name", "[authoring]") {
    const auto [command, result] = GENERATE(table<std::string, std::string>({
        {"fuzz border_crossing --runs 1 --seed 1", "PASS"},
        {"fuzz --profile stock --known findings/known --runs 8 --seed 1", "failed in known ways"},
        {"explore three_apps --actions 1", "PASS"},
        {"shrink stock_bounce_loses_entity -o small.json", "small.json"},
        {"compare slow_answer --seeds 1 --protocol epoch", "epoch"},
        {"sweep border_crossing --seeds 1 --vary network.drop=0", "network.drop"},
        {"render set_real_overtakes -o race.txt", "Drew race.txt"},
    }));
    CHECK(contains(output_of("ghostsim " + command), result));
}

TEST_CASE_METHOD(Scenarios, "a name that is wrong gets advice", "[authoring]") {
    const auto [command, advice] = GENERATE(table<std::string, std::string>({
        {"run border_crosing", R"(did you mean "basics/border_crossing"?)"},
        {"run ./border_crossing.json", "No such file"},
        {"run scenarios", "No such file"},
        {"run rw-g14-target-dies", "epoch/rw-g14-target-dies, kbengine/rw-g14-target-dies"},
        {"explore basics", "a folder of 3 bundled scenarios"},
        {"new --from good.json", "no bundled"},
        {"new x.json --protocol smoke", "bigworld"},
    }));
    const Finished refused = shell("ghostsim " + command);
    INFO(refused.err);
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, advice));
}

TEST_CASE_METHOD(Scenarios, "a new scenario passes, and its schema is beside it", "[authoring]") {
    const std::string protocol = GENERATE("bigworld", "kbengine", "epoch", "handoff");
    CHECK(contains(output_of("ghostsim new 'my races/a.json' --protocol " + protocol), "Wrote"));
    const Json scenario = Json::parse(read("my races/a.json"), nullptr, true, true);
    CHECK(scenario.at("protocol") == protocol);
    CHECK(Json::parse(read("my races/" + scenario.at("$schema").get<std::string>())).at("title") ==
          "ghostsim scenario");
    CHECK(json_of("ghostsim run 'my races'").at("entities").at("hero").at("real") == "B");
}

TEST_CASE_METHOD(Scenarios, "new copies a bundled scenario, and overwrites nothing",
                 "[authoring]") {
    write("scenario.schema.json", "mine");
    CHECK(contains(output_of("ghostsim new copy.json --from border_crossing"), "copy.json"));
    CHECK(json_of("ghostsim run copy.json").at("digest") ==
          json_of("ghostsim run border_crossing").at("digest"));
    CHECK(read("scenario.schema.json") == "mine");
    CHECK(shell("ghostsim new good.json").status == 2);
    CHECK(read("good.json") == crossing().dump());
    CHECK(contains(output_of("ghostsim new > piped.json && ghostsim run piped.json"), "PASS"));
}

}  // namespace
}  // namespace ghostsim::tests
