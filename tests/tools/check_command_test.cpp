#include <sstream>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <ghostsim/scenarios/check/clauses.hpp>
#include <ghostsim/scenarios/check/hearing.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

constexpr std::string_view log_header = "{\"format\": \"ghostsim-trace\", \"version\": 1}\n";

/// From lines like "5 A real.gain cause=create", with the time in milliseconds. A fact is about
/// hero unless it says otherwise.
std::string log_of(std::string_view story) {
    std::string log(log_header);
    std::istringstream lines{std::string(story)};
    for (std::string line; std::getline(lines, line, ';');) {
        std::istringstream words(line);
        int milliseconds = 0;
        std::string node;
        std::string event;
        words >> milliseconds >> node >> event;
        Json fact{{"t", milliseconds * 1000}, {"node", node}, {"event", event}, {"entity", "hero"}};
        for (std::string field; words >> field;) {
            const std::string value = field.substr(field.find('=') + 1);
            fact[field.substr(0, field.find('='))] =
                Json::accept(value) ? Json::parse(value) : Json(value);
        }
        log += fact.dump() + '\n';
    }
    return log;
}

constexpr std::string_view two_reals =
    "5 A real.gain cause=create; 6 A send id=1 to=B; 9 A receive id=1 from=B;"
    "10 A real.lose cause=offload;"
    "20 B receive id=1 from=A; 21 B real.gain cause=offload; 22 B send id=1 to=A";

/// B's clock is a second behind.
const std::string sound_move =
    "1000 A real.gain cause=create; 1001 A real.lose cause=offload to=B; 1002 A send id=1 to=B;"
    "3 B receive id=1 from=A; 4 B real.gain cause=offload";

struct EngineLogs : Scenarios {
    /// The verdict and the first finding's clause.
    [[nodiscard]] std::string verdict_on(std::string_view story,
                                         const std::string& flags = "") const {
        write("log.jsonl", log_of(story));
        const Finished finished = shell("ghostsim check log.jsonl --json " + flags);
        INFO(finished.err);
        const Json result = Json::parse(finished.out);
        const std::string verdict = result["verdict"];
        const Json statuses{{"pass", 0}, {"fail", 1}, {"inconclusive", 3}};
        CHECK(finished.status == statuses.at(verdict));
        const Json& findings = result[verdict == "fail" ? "violations" : "doubts"];
        return findings.empty() ? verdict
                                : verdict + ' ' + findings[0]["clause"].get<std::string>();
    }
};

TEST_CASE_METHOD(EngineLogs, "two reals fail, pass or stay open by what the messages prove",
                 "[check]") {
    CHECK(verdict_on(two_reals) == "fail two-reals");
    CHECK(verdict_on(sound_move) == "pass");
    const std::string arrival = "; 3 B receive id=1 from=A; 4 B real.gain cause=offload";
    const std::string birth = "1 A real.gain cause=create;";
    CHECK(verdict_on(birth + "2 A send id=1 to=B; 2 A real.lose cause=offload" + arrival) ==
          "inconclusive two-reals");
    CHECK(verdict_on(birth + "2 A send id=1 to=B handler=7; 2 A real.lose cause=offload handler=7" +
                     arrival) == "pass");
    CHECK(verdict_on(birth + "2 A send id=1 to=B handler=7; 2 A real.lose cause=offload handler=8" +
                     arrival) == "inconclusive two-reals");
    // The next line of A's log may be the real.lose.
    CHECK(verdict_on(birth + "2 A send id=1 to=B" + arrival) == "inconclusive two-reals");
    CHECK(verdict_on(birth + "2 A send id=1 to=B; 9 A update" + arrival) == "fail two-reals");
    // A's log stops before the send that B received.
    CHECK(verdict_on(birth + "2 A update" + arrival) == "inconclusive two-reals");
    CHECK(verdict_on(birth +
                     "2 A real.lose cause=offload; 2 A send id=1 to=C; 7 C receive id=1 from=A;"
                     "8 C send id=1 to=B; 0 B receive id=1 from=C; 1 B real.gain cause=offload") ==
          "pass");
}

TEST_CASE_METHOD(EngineLogs, "timestamps count as far as --max-skew says", "[check]") {
    const std::string apart =
        "0 A real.gain cause=create; 100 A real.lose cause=offload; 200 B real.gain cause=offload";
    const std::string together =
        "0 A real.gain cause=create; 300 A real.lose cause=offload; 200 B real.gain cause=offload";
    CHECK(verdict_on(apart) == "inconclusive two-reals");
    CHECK(verdict_on(apart, "--max-skew 50ms") == "pass");
    CHECK(verdict_on(apart, "--max-skew 100ms") == "inconclusive two-reals");
    CHECK(verdict_on(together) == "inconclusive two-reals");
    CHECK(verdict_on(together, "--max-skew 50ms") == "fail two-reals");
    CHECK(verdict_on(together, "--max-skew 1s") == "inconclusive two-reals");

    const std::string advice = output_of("ghostsim check log.jsonl", 3);
    for (const std::string_view part : {"log.jsonl:3", "log.jsonl:4", "Log send and receive"}) {
        CHECK(contains(advice, part));
    }
    CHECK(verdict_on(sound_move, "--max-skew 50ms") == "pass");
    CHECK(contains(shell("ghostsim check log.jsonl --max-skew 50ms").err,
                   "log.jsonl:5: this message arrives 999 ms before it is sent"));
}

TEST_CASE_METHOD(EngineLogs, "a restore is sound once the old process is known to be over",
                 "[check]") {
    const std::string setup =
        "0 A real.gain cause=create; 1 A send id=1 to=M; 9002 M receive id=1 from=A;"
        "9003 M send id=1 to=A; 4 A receive id=1 from=M;";
    const std::string restore =
        "; 12001 M send id=2 to=B; 2 B receive id=2 from=M; 3 B real.gain cause=restore;"
        "4 B send id=1 to=M entity=null; 12004 M receive id=1 from=B";
    const std::string by_timeout = "12000 M death.declare of=A reason=timeout" + restore;
    CHECK(verdict_on(setup + "12000 M death.declare of=A reason=daemon" + restore) == "pass");
    CHECK(verdict_on(setup + "12000 M node.fence of=A" + restore) == "pass");
    CHECK(verdict_on(setup + by_timeout) == "inconclusive two-reals");
    CHECK(verdict_on(setup + "2500 A lease.expire;" + by_timeout) == "pass");
    CHECK(verdict_on(setup + "3500 A lease.expire;" + by_timeout) == "inconclusive two-reals");
    CHECK(verdict_on(setup + "2500 A lease.expire; 4000 A node.wake;" + by_timeout +
                     "; 12005 M send id=3 to=A; 4001 A receive id=3 from=M") == "fail two-reals");
    CHECK(verdict_on("0 A real.gain cause=create; 6 A real.gain cause=restore") ==
          "inconclusive two-reals");
    CHECK(verdict_on("0 A real.gain cause=create; 6 A real.gain cause=create") == "fail two-reals");
    CHECK(verdict_on("0 A real.gain cause=create; 1 A real.lose cause=destroy; 6 A real.gain "
                     "cause=restore") == "pass");
    const std::string restored =
        "0 A real.gain cause=create; 1 B real.gain cause=restore; 2 B send id=1 to=A entity=null; "
        "3 A receive id=1 from=B";
    CHECK(verdict_on(restored) == "inconclusive two-reals");
    CHECK(verdict_on(restored + "; 4 A update") == "fail two-reals");
    CHECK(verdict_on("0 A real.gain cause=create; 5 A node.start; 6 A real.gain cause=restore") ==
          "pass");
}

TEST_CASE_METHOD(EngineLogs, "logs may begin in mid-life, but not end in mid-move", "[check]") {
    const std::string departure = "0 A real.gain cause=create; 1 A real.lose cause=offload to=B";
    CHECK(verdict_on(departure) == "inconclusive lost-in-flight");
    CHECK(verdict_on(departure + "; 2 * rest") == "fail lost-in-flight");
    CHECK(verdict_on(departure + "; 2 A rest; 3 A send id=1 to=B") ==
          "inconclusive lost-in-flight");
    CHECK(verdict_on("0 A real.gain cause=create; 1 A real.lose cause=destroy") == "pass");

    const std::string ghost = "3 C ghost.create entity=orc; 4 C ghost.update version=8 from=A";
    CHECK(verdict_on(
              "1 A update version=8; 2 A real.lose cause=offload; 2 A send id=9 to=B;"
              "0 B receive id=8 from=A; 1 B receive id=9 from=A; 2 B real.gain cause=offload;" +
              ghost) == "pass");
    CHECK(json_of("ghostsim check log.jsonl")["begins_in_mid_life"] == true);
    CHECK(verdict_on("0 A real.gain cause=create version=7; 1 A update version=8;" + ghost) ==
          "fail update-without-ghost");
    CHECK(verdict_on("0 B cell.delete space=old; 1 B cell.add space=new") == "pass");
    CHECK(verdict_on("0 B cell.add space=new; 1 B cell.delete space=new") == "fail not-removed");
}

TEST_CASE_METHOD(EngineLogs, "no property fails by an order that the logs do not prove",
                 "[check]") {
    const std::string removal = "0 B cell.add space=w; 1 B cell.remove space=w;";
    const std::string inbound = "0 A send id=1 to=B message=createGhost space=w;";
    CHECK(verdict_on(removal + inbound + "2 B receive id=7 from=B; 9 B cell.delete space=w") ==
          "inconclusive message-inbound");
    CHECK(verdict_on(removal + inbound +
                     "1 A send id=2 to=B; 2 B receive id=2 from=A; 9 B cell.delete space=w") ==
          "fail message-inbound");
    CHECK(
        verdict_on(
            R"(0 B cell.remove space=w awaiting=["A","C"]; 1 B cell.ack space=w from=C; 2 B cell.delete space=w)") ==
        "fail not-acknowledged");

    // By the clocks, the ghost is ahead of its real and the call runs before it is made.
    CHECK(verdict_on("900 A real.gain cause=create version=0; 901 A update version=1;"
                     "1 B ghost.create version=0; 2 B ghost.update version=1;"
                     "2000 M call.send id=1 route=base-to-cell; 902 A call.run id=1 "
                     "route=base-to-cell; 3000 * rest") == "pass");
}

TEST_CASE_METHOD(EngineLogs, "a rest says that no real.lose is still to come", "[check]") {
    const std::string kept =
        "1 A real.gain cause=create at=[1,2,3]; 2 A send id=1 to=B;"
        "3 B receive id=1 from=A; 4 B real.gain cause=offload;";
    CHECK(verdict_on(kept + "9 A rest") == "fail two-reals");
    CHECK(verdict_on(kept + "9 * rest") == "fail two-reals");
    const std::string restored = "1 A real.gain cause=create; 100 B real.gain cause=restore;";
    CHECK(verdict_on(restored + "200 A rest", "--max-skew 1ms") == "fail two-reals");
    CHECK(verdict_on(restored + "200 B rest", "--max-skew 1ms") == "inconclusive two-reals");
}

TEST_CASE_METHOD(EngineLogs, "nothing may be bound for a deleted cell, by whatever message",
                 "[check]") {
    const std::string deleted =
        "0 B cell.add space=w; 10 B cell.remove space=w; 90 B cell.delete space=w;";
    CHECK(verdict_on(deleted + "50 A send id=1 to=B message=onload space=w;"
                               "95 B receive id=1 from=A message=onload space=w",
                     "--max-skew 1ms") == "fail message-inbound");
    CHECK(verdict_on(deleted + "50 A send id=1 to=B message=onload space=w", "--max-skew 1ms") ==
          "pass");
    CHECK(verdict_on(deleted + "96 B real.gain cause=create space=w") == "fail entered-deleted");
    CHECK(verdict_on(deleted + "96 B real.gain cause=create space=other") == "pass");
    CHECK(verdict_on(deleted + "95 B cell.add space=w; 96 B real.gain cause=create space=w") ==
          "pass");
}

TEST_CASE_METHOD(EngineLogs, "an unknown engine is not held to BigWorld's habits", "[check]") {
    const std::string haunted =
        "0 A real.gain cause=create version=0; 1 A haunt.add on=C; 10 C ghost.create version=0;";
    const std::string left = haunted + "20 A update version=1; 20 A real.lose cause=offload;";
    const std::string moved = left + "30 B real.gain cause=offload version=1";
    CHECK(verdict_on(moved, "--max-skew 1ms") == "pass");
    CHECK(verdict_on(moved, "--max-skew 1ms --protocol bigworld") == "fail real-without-ghost");
    CHECK(verdict_on(left + "30 B real.gain cause=offload version=0", "--max-skew 1ms") ==
          "fail real-from-old-version");
    CHECK(verdict_on(haunted + "20 A real.lose cause=destroy; 30 C ghost.delete",
                     "--max-skew 1ms") == "pass");
    CHECK(verdict_on(haunted + "30 C ghost.delete", "--max-skew 1ms") == "fail deleted-unasked");
}

TEST_CASE_METHOD(EngineLogs, "a callback that an engine never logs is not missed", "[check]") {
    const std::string life =
        "0 A real.gain cause=create; 1 A callback name=__init__; 2 A real.lose cause=destroy";
    CHECK(verdict_on(life) == "pass");
    CHECK(verdict_on(life + "; 3 A real.gain cause=create; 4 A callback name=onDestroy") ==
          "fail omitted");
}

TEST_CASE_METHOD(EngineLogs, "call ids need not be numbers, nor rise", "[check]") {
    const std::string sent =
        "0 A real.gain cause=create; 1 M call.send id=zz route=base-to-cell;"
        "2 M call.send id=aa route=base-to-cell;";
    const std::string first = "3 A call.run id=zz route=base-to-cell;";
    const std::string second = "3 A call.run id=aa route=base-to-cell;";
    CHECK(verdict_on(sent + first + second + "9 * rest") == "pass");
    CHECK(verdict_on(sent + second + first + "9 * rest") == "fail overtaken");
    CHECK(verdict_on(sent + first + first + second + "9 * rest") == "fail ran-twice");
    CHECK(verdict_on(sent + first + "9 * rest") == "fail never-ran");
    CHECK(verdict_on(sent + second + first + "9 * rest", "--protocol kbengine") == "pass");
    CHECK(json_of("ghostsim check log.jsonl --protocol kbengine")["unpromised"][0]["clause"] ==
          "overtaken");
    CHECK(contains(shell("ghostsim check log.jsonl --protocol kbengin").err, "kbengine"));

    std::string never_run = "0 A real.gain cause=create;";
    for (int id = 1; id <= 20; ++id) {
        never_run += fmt::format("1 A call.send id={};", id);
    }
    CHECK(verdict_on(never_run + "9 * rest") == "inconclusive never-ran");
}

TEST_CASE_METHOD(EngineLogs, "ids that repeat or were never sent stall no merge", "[check]") {
    const std::string strays =
        "0 A receive id=x from=B; 1 A send id=y to=B; 0 B receive id=y from=A;"
        "1 B send id=z to=A; 1 B send id=w to=A; 1 B send id=z to=A;";
    CHECK(verdict_on(strays + sound_move) == "pass");
    CHECK(verdict_on(
              "0 A send id=1 to=B; 0 A send id=2 to=B; 0 A node.start; 0 B receive id=1 from=A;" +
              sound_move) == "pass");
    CHECK(verdict_on("0 A receive id=1 from=B; 1 A send id=1 to=B; 0 B receive id=1 from=A;"
                     "1 B send id=1 to=A; 2 B real.gain") == "pass");
    CHECK(contains(shell("ghostsim check log.jsonl").err, "received before it can have been sent"));
}

TEST_CASE_METHOD(EngineLogs, "check says what it could check, and nothing is no pass", "[check]") {
    CHECK(verdict_on("0 A send id=1 to=B; 1 B receive id=1 from=A; 2 A gc.pause") ==
          "inconclusive");
    CHECK(verdict_on("") == "inconclusive");
    CHECK(verdict_on(two_reals) == "fail two-reals");
    const Json result = json_of("ghostsim check log.jsonl --junit r.xml", 1);
    CHECK(result["checked"] == Json{"single-real", "entity-survival"});
    CHECK(result["unchecked"].size() == 19);
    CHECK(result["clauses"]["call-order"]["needs"] ==
          Json{"call.send with id", "call.run with route"});
    CHECK(result["violations"][0]["entity"] == "hero");
    CHECK(result["violations"][0]["place"] == "log.jsonl:7");
    CHECK(in_xml("r.xml", "//testcase[failure]/@name") == "single-real");
    CHECK(in_xml("r.xml", "//testsuite/@skipped") == "19");
}

TEST_CASE_METHOD(EngineLogs, "logs are read as people have them", "[check]") {
    write("clean.jsonl", log_of(two_reals));
    const std::string command = GENERATE(
        R"(sed 's/$/\r/' clean.jsonl)", R"(printf '\357\273\277'; cat clean.jsonl)",
        "sed G clean.jsonl", "tail -n +2 clean.jsonl",
        R"(cat clean.jsonl; echo '{"event": "gc", "ms": 3}')",
        R"(sed 's/"A"/1/g; s/"B"/2/g; s/"hero"/77/' clean.jsonl)",
        R"(sed 's/"id":1,\("node":"B"\)/"id":"1",\1/' clean.jsonl)",
        R"(cat clean.jsonl; printf '{"t": 9, "no')", R"(cat clean.jsonl; printf '{"t": 9\0\0\0')");
    const Finished finished = shell("(" + command + ") | ghostsim check - --json");
    INFO(command << '\n' << finished.err);
    REQUIRE(finished.status == 1);
    CHECK(Json::parse(finished.out)["violations"][0]["property"] == "single-real");
    CHECK(
        finished.err ==
        (contains(command, R"({"t": 9)")
             ? "ghostsim: warning: standard input:9: the last line is cut short, and is left out\n"
             : ""));
}

TEST_CASE_METHOD(EngineLogs, "a misspelt event and a missing log get a warning", "[check]") {
    write("a.jsonl", log_of("1 A real.gain cause=create; 2 A real.lost cause=offload to=B;"
                            "3 A real.gain cause=offload from=B"));
    const std::string warnings = shell("ghostsim check a.jsonl").err;
    CHECK(contains(warnings,
                   R"(a.jsonl:3: the event "real.lost" is ignored; did you mean "real.lose"?)"));
    CHECK(contains(warnings, "B, which has no facts; is its log missing?"));
}

TEST_CASE_METHOD(EngineLogs, "a bad log is refused with its file and line", "[check]") {
    write("clean.jsonl", log_of(two_reals));
    const auto [command, complaint] = GENERATE(table<std::string, std::string>(
        {{R"(sed '3s/}$//' clean.jsonl)", "bad.jsonl:3: the line ends in the middle"},
         {"cat clean.jsonl; printf oops", "bad.jsonl:9: not valid JSON"},
         {R"(sed '2s/hero/h\xe9ro/' clean.jsonl)", "bad.jsonl:2: not valid UTF-8"},
         {R"(printf '\377\376{\0')", "bad.jsonl:1: the line has zero bytes, as UTF-16 has"},
         {"gzip < clean.jsonl", "bad.jsonl:1: the file is compressed"},
         {"true", "bad.jsonl: the file is empty"}}));
    const Finished finished = shell("(export LC_ALL=C; " + command +
                                    ") > bad.jsonl; ghostsim check bad.jsonl --junit r.xml");
    INFO(finished.err);
    CHECK(finished.status == 2);
    CHECK(finished.out.empty());
    CHECK(contains(finished.err, complaint));
    CHECK(in_xml("r.xml", "//testsuite/@errors") == "1");
}

TEST_CASE_METHOD(EngineLogs,
                 "whole traces are runs of their own, and their verdict is not taken on trust",
                 "[check]") {
    CHECK(
        shell("ghostsim run good.json --trace good.jsonl; ghostsim run broken.json --trace t.jsonl;"
              "grep -v '\"violation\"' t.jsonl > broken.jsonl")
            .status == 0);
    const std::string both = output_of("ghostsim check broken.jsonl good.jsonl", 1);
    CHECK(contains(both, "FAIL: the logs violate single-real"));
    CHECK(contains(both, "PASS"));
    CHECK(
        json_of("(cat good.jsonl; grep '\"violation\"' t.jsonl) | ghostsim check -")["protocol"] ==
        "bigworld");
    CHECK(json_of("sed '/real.lose/q' good.jsonl | ghostsim check -", 3)["doubts"][0]["clause"] ==
          "lost-in-flight");
    CHECK(contains(shell("ghostsim check good.jsonl ./good.jsonl").err, "given twice"));
}

TEST_CASE_METHOD(EngineLogs, "render draws the logs of one run, with what check finds", "[check]") {
    write("all.jsonl", log_of(two_reals));
    CHECK(
        shell(
            R"(mkdir logs; for n in A B; do grep "\"node\":\"$n\"" all.jsonl > logs/$n.jsonl; done)")
            .status == 0);
    const std::string input =
        GENERATE("logs/A.jsonl logs/B.jsonl", "logs", "all.jsonl", "- < all.jsonl");
    CHECK(output_of("ghostsim render -o a.txt " + input) ==
          "Drew a.txt; the run violates single-real\n");
    CHECK(contains(read("a.txt"), "single-real"));
    CHECK(contains(output_of("ghostsim render --view states -o a.dot " + input), "single-real"));
    CHECK(contains(output_of("ghostsim render -o a.html " + input), "single-real"));
}

TEST_CASE_METHOD(EngineLogs, "the logging examples pass, and fail when they give up the real late",
                 "[check]") {
    const std::string example = GENERATE(
        report::shell_word(GHOSTSIM_LOGGING_EXAMPLE),
        "python3 " + report::shell_word(GHOSTSIM_SOURCE_DIR "/docs/examples/logging/engine.py") +
            " 3");
    CHECK(json_of(example + " && ghostsim check A.jsonl B.jsonl")["checked"][0] == "single-real");
    CHECK(json_of(example + " late && ghostsim check .", 1)["violations"][0]["clause"] ==
          "two-reals");
}

TEST_CASE_METHOD(EngineLogs, "the books of entities that are long gone are used again", "[check]") {
    // Were the books of one left to the next, its call would seem to run twice.
    std::string log;
    for (int entity = 0; entity < 1500; ++entity) {
        for (const std::string_view fact :
             {R"("real.gain","cause":"create")", R"("call.run","id":1)",
              R"("real.lose","cause":"destroy")"}) {
            log += fmt::format("{{\"t\":0,\"node\":\"A\",\"entity\":{},\"event\":{}}}\n", entity,
                               fact);
        }
    }
    write("long.jsonl", log);
    check::Logs logs;
    logs.read(folder() / "long.jsonl");
    const check::Clocks clocks(logs, {});
    std::size_t facts = 0;
    std::size_t ids = 0;
    const auto count = [&](const Fact&, const check::Stamp& stamp, const Names& names) {
        facts += stamp.line == facts + 1 ? 1 : 0;
        ids = names.entities.size();
    };
    const auto object = [](const check::Charge& charge) { FAIL(charge.finding.violation.message); };
    check::Hearing({&logs, {}, &clocks}, {.on_charge = object, .on_fact = count}).run();
    CHECK(facts == 4500);
    CHECK(ids == 1025);
    CHECK(contains(shell("TMPDIR=missing ghostsim check long.jsonl").err,
                   "cannot keep the facts in missing"));
}

TEST_CASE_METHOD(EngineLogs, "docs/logs.md says what to log for each clause", "[check]") {
    const std::string page = read(GHOSTSIM_SOURCE_DIR "/docs/logs.md");
    for (const check::Clauses& clauses : check::all_clauses()) {
        INFO(clauses.names);
        const std::size_t start = page.find(fmt::format("\n| `{}` |", clauses.property));
        REQUIRE(start != std::string::npos);
        const std::string row = page.substr(start, page.find('\n', start + 1) - start);
        for (const std::string& need : clauses.lacking_in(check::Logs())) {
            INFO(need);
            CHECK(contains(row, '`' + need.substr(0, need.find(' ')) + '`'));
        }
    }
}

}  // namespace
}  // namespace ghostsim::tests
