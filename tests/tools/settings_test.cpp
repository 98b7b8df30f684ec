#include <string>

#include <ghostsim/scenarios/fuzz/generator.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

struct Settings : Scenarios {
    Settings() {
        write("res/server/bw.xml", R"(<root>
	<!-- <gameUpdateHertz> 99 </gameUpdateHertz> -->
	<parentFile> server/defaults.xml </parentFile>
	<bitsPerSecondToClient>	40000	</bitsPerSecondToClient>
	<maxAoIRadius> 7 </maxAoIRadius>
	<cellApp>
		<ghostDistance> <!-- metres --> 120.5f </ghostDistance>
		<backupPeriod> 2.5 </backupPeriod>
		<shouldOffload> True </shouldOffload>
		<minGhostLifespan> </minGhostLifespan>
	</cellApp>
	<cellApp> <maxGhostsToDelete> 1 </maxGhostsToDelete> </cellApp>
	<dbApp> <password> swordfish </password> </dbApp>
</root>
)");
        write("res/server/defaults.xml", R"(<root>
	<gameUpdateHertz> 20.0 </gameUpdateHertz>
	<cellApp> <ghostDistance> 500 </ghostDistance> </cellApp>
</root>)");
        write("kbe/kbengine.xml", R"(<root>
	<gameUpdateHertz> 10 </gameUpdateHertz>
	<channelCommon> <timeout> <internal> 45.0 </internal> <external> 9 </external> </timeout> </channelCommon>
	<cellapp> <ghostUpdateHertz> 15 </ghostUpdateHertz> </cellapp>
</root>)");
        write("kbe/kbengine_defaults.xml",
              "<root><baseapp><backupPeriod> 120 </backupPeriod></baseapp></root>");
    }
};

TEST_CASE_METHOD(Settings, "bw.xml overrides the scenario, and flags override it", "[config]") {
    const std::string flags = " --config res/server/bw.xml --set config.gameUpdateHertz=25";
    const std::string by_hand =
        " --set config.gameUpdateHertz=25 --set config.ghostDistance=120.5 --set "
        "config.bitsPerSecondToClient=40000 --set config.cellApp/backupPeriod=2500ms";
    const Json digest = json_of("ghostsim run good.json" + flags).at("digest");
    CHECK(digest == json_of("ghostsim run good.json" + by_hand).at("digest"));
    CHECK(digest != json_of("ghostsim run good.json").at("digest"));
}

TEST_CASE_METHOD(Settings, "--config says what it used and ignored, and why", "[config]") {
    const Finished finished = shell("ghostsim run good.json --json --config res/server/bw.xml");
    CHECK(finished.err == R"(Settings of bigworld in res/server/defaults.xml: 1 used, 1 ignored
  used     gameUpdateHertz = 20 (line 2)
  ignored  cellApp/ghostDistance (line 3): res/server/bw.xml:7 overrides it
Settings of bigworld in res/server/bw.xml: 4 used, 4 ignored
  used     bitsPerSecondToClient = 40000 (line 4)
  used     cellApp/ghostDistance = 120.5 (line 7)
  used     cellApp/backupPeriod = "2.5s" (line 8)
  used     cellApp/shouldOffload = true (line 9)
  ignored  maxAoIRadius (line 5): the engine reads it only as cellApp/maxAoIRadius
  ignored  cellApp/minGhostLifespan (line 10): it is empty
  ignored  cellApp/maxGhostsToDelete (line 12): the engine reads only the first <cellApp>
  ignored, since the model has no such option:
    dbApp/password
)");
    const Json file = Json::parse(finished.out).at("config").at(1);
    CHECK(file.at("used").at(0) == Json::parse(R"({"path": "bitsPerSecondToClient", "line": 4,
        "option": "baseApp/bitsPerSecondToClient", "value": 40000})"));
    CHECK(file.at("ignored").size() == 4);
    CHECK_FALSE(contains(finished.out, "swordfish"));
    CHECK(contains(shell("ghostsim sweep good.json --config res/server/bw.xml --seeds 1 --vary "
                         "config.ghostDistance=60")
                       .err,
                   "ghostDistance (line 7): a flag overrides it"));
}

TEST_CASE_METHOD(Settings, "a parent is sought in BW_RES_PATH, and a lost one is named",
                 "[config]") {
    const std::string run = "ghostsim run good.json --config res/server/bw.xml";
    REQUIRE(shell("mkdir -p engine/server && mv res/server/defaults.xml engine/server").status ==
            0);
    CHECK(contains(shell(run).err, R"(parentFile (line 3): "server/defaults.xml" was not found)"));
    CHECK(contains(shell("BW_RES_PATH=nowhere:engine " + run).err, "gameUpdateHertz = 20"));
    const Finished both = shell(
        "ghostsim run good.json --config engine/server/defaults.xml --config res/server/bw.xml");
    CHECK(contains(both.err, "ghostDistance = 120.5"));
    CHECK_FALSE(contains(both.err, "not found"));
}

TEST_CASE_METHOD(Settings, "a reproducer needs no XML", "[config]") {
    const Json found = json_of(
                           "ghostsim fuzz --config res/server/bw.xml --mutant MUT-19 --runs 5 "
                           "--seed 1 --jobs 1 --stop-at-first",
                           1)
                           .at("failures")
                           .at(0);
    const Json replay =
        json_of("rm -r res && ghostsim run " + found.at("scenario").get<std::string>(), 1);
    CHECK(replay.at("violations").at(0).at("message") == found.at("message"));
}

TEST_CASE("runs generated around unusual settings can be saved and loaded", "[config]") {
    const auto [setting, sign] = GENERATE(table<std::string, std::string>({
        {"config.gameUpdateHertz=1", R"("gameUpdateHertz": 1)"},
        {"config.cellAppTimeout=70s", R"("by": "1min")"},
    }));
    const scenarios::Generator generator({.settings = {setting}, .faults = {"slow"}}, std::nullopt);
    std::string texts;
    for (std::uint64_t seed = 0; seed < (contains(texts, sign) ? 6U : 100U); ++seed) {
        const std::string text = format_scenario(generator.generate(seed).scenario);
        CHECK_NOTHROW(scenarios::parse_scenario(text, "generated"));
        texts += text;
    }
    INFO(sign);
    CHECK(contains(texts, sign));
}

TEST_CASE_METHOD(Settings, "a file goes with its own engine's protocol", "[config]") {
    const std::string fuzz = "ghostsim fuzz --runs 3 --seed 1 --jobs 1 ";
    CHECK(json_of(fuzz + "--config kbe/kbengine.xml").at("digest") ==
          json_of(fuzz + "--protocol kbengine --set config.channelTimeout=45s --set "
                         "config.ghostUpdateHertz=15 --set config.backupPeriod=2min")
              .at("digest"));
    for (const std::string command : {"run good.json --protocol epoch", "fuzz --set protocol=epoch",
                                      "compare good.json --protocol epoch"}) {
        const Finished refused = shell("ghostsim " + command + " --config kbe/kbengine.xml");
        CHECK(refused.status == 2);
        CHECK(contains(refused.err, "settings of kbengine, but the protocol is epoch"));
    }

    const std::string compare = "ghostsim compare good.json --seeds 1 --profile repaired";
    const Json plain = json_of(compare).at("variants");
    const Json configured =
        json_of(compare + " --config kbe/kbengine.xml --config res/server/bw.xml").at("variants");
    CHECK(configured.at(0).at("metrics") != plain.at(0).at("metrics"));
    CHECK(configured.at(2) == plain.at(2));
}

TEST_CASE_METHOD(Settings, "bad settings are named by file, line and option", "[config]") {
    const auto [inside, cause] = GENERATE(table<std::string, std::string>({
        {"<ghostDistance>1,5</ghostDistance>",
         "bw.xml:3: cellApp/ghostDistance: expected a number"},
        {"<ghostDistance>-1</ghostDistance>",
         "bw.xml:3: cellApp/ghostDistance: -1 is out of range"},
        {"<backupPeriod>5ms</backupPeriod>",
         "bw.xml:3: cellApp/backupPeriod: expected a number of seconds"},
        {"<ghostUpdateHertz>2.5</ghostUpdateHertz>",
         "bw.xml:3: cellApp/ghostUpdateHertz: expected a whole"},
        {"<shouldOffload>1</shouldOffload>",
         "bw.xml:3: cellApp/shouldOffload: expected true or false"},
        {"<maxAoIRadius>60</maxAoIRadius>\n<backupPeriod>1</backupPeriod>",
         "bw.xml:3: config.cellApp/maxAoIRadius"},
        {"<ghostDistance>1</ghostdistance>", "bw.xml:3: bad XML"},
        {"</cellApp><parentFile>bw.xml</parentFile><cellApp>",
         "bw.xml:3: parentFile: bw.xml would be its own"},
    }));
    write("bw.xml", "<root>\n<cellApp>\n" + inside + "\n</cellApp>\n</root>\n");
    const Finished refused = shell("ghostsim run good.json --config bw.xml");
    INFO(refused.err);
    CHECK(refused.status == 2);
    CHECK(contains(refused.err, cause));
}

TEST_CASE_METHOD(Settings, "settings and their lines read the same in any encoding", "[config]") {
    const auto xml = [](const std::string& declaration, const std::string& letter,
                        const std::string& end) {
        std::string comment;
        for (int count = 0; count < 60; ++count) {
            comment += letter;
        }
        return declaration + "<root><!-- " + comment + " -->" + end + "<cellApp>" + end +
               "<ghostDistance>80</ghostDistance>" + end + "</cellApp>" + end + "</root>" + end;
    };
    std::string wide = "\xFF\xFE";
    for (const char letter : xml("", "\xE9", "\r\n")) {
        wide += {letter, '\0'};
    }
    for (const std::string& bytes :
         {xml("\xEF\xBB\xBF", "é", "\r\n"), xml("", "é", "\r"), wide,
          xml(R"(<?xml version="1.0" encoding="ISO-8859-1"?>)", "\xE9", "\n"),
          xml(R"(<?xml version="1.0" encoding="GB2312"?>)", "\xD6\xD0", "\n")}) {
        write("mine.xml", bytes);
        CHECK(contains(shell("ghostsim run good.json --config mine.xml").err,
                       "cellApp/ghostDistance = 80 (line 3)"));
    }
}

}  // namespace
}  // namespace ghostsim::tests
