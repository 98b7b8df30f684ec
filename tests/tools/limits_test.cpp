#include <string>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/run/runaway.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/scenarios.hpp>

namespace ghostsim::tests {
namespace {

/// 1 GB and a minute of processor time. AddressSanitizer reserves far more addresses than that.
#ifdef NDEBUG
constexpr std::string_view capped = "ulimit -v 1000000 && ulimit -t 60 && ghostsim ";
#else
constexpr std::string_view capped = "ghostsim ";
#endif

Json many_properties(int count, const Json& value) {
    Json properties;
    for (int index = 0; index < count; ++index) {
        properties[std::to_string(index)] = value;
    }
    return {{"properties", properties}};
}

TEST_CASE_METHOD(Scenarios, "what is past a limit is refused at once, in little memory",
                 "[limits]") {
    const auto check_refusal = [&](const std::string& arguments, std::string_view cause) {
        const Finished finished = shell(fmt::format("{}{}", capped, arguments));
        INFO(arguments << '\n' << finished.err);
        CHECK(finished.status == 2);
        CHECK(contains(finished.err, cause));
    };
    const auto check_patch = [&](const Json& patch, std::string_view cause) {
        write("large.json", crossing_with(patch.dump().c_str()).dump());
        check_refusal("run large.json", cause);
    };
    const Json day{{"wait", "1440min"}};
    check_refusal("run /dev/zero", "larger than 64 MB");
    check_refusal("check /dev/zero", ":1: the line is longer than 16 MB");
    check_refusal("render /dev/zero -o zero.txt", "larger than 64 MB");
    check_patch({{"steps", Json::array_t(8, day)}}, "steps: the waits add up to more than 7 days");
    check_patch({{"crowd", {{"count", 1'000'001}}}}, "crowd.count: 1000001 is out of range");
    check_patch({{"crowd", {{"count", 200'001}, {"clients", 200'001}}}}, "200000 clients");
    check_patch({{"crowd", {{"count", 20'000}}}, {"steps", Json::array({day})}},
                "20,003 entities and CellApps for 86,400 s");
    check_patch({{"types", {{"Heavy", many_properties(101, 0)}}},
                 {"crowd", {{"count", 100'000}, {"type", "Heavy"}}}},
                "more than 10,000,000 properties");
    check_patch({{"types", {{"Heavy", many_properties(1, std::string(20'000, 'x'))}}},
                 {"crowd", {{"count", 100'000}, {"type", "Heavy"}}}},
                "or 1024 MB of them");
}

#ifdef NDEBUG
TEST_CASE_METHOD(Scenarios, "a world that does not fit into memory says so", "[limits]") {
    const Finished finished =
        shell(fmt::format("{}run good.json --set crowd.count=1000000", capped));
    CHECK(finished.status == 3);
    CHECK(contains(finished.err, "out of memory"));
}
#endif

TEST_CASE("a run is refused once it has had too many events", "[limits]") {
    const scenarios::Scenario scenario = scenarios::parse_scenario("{}", "empty");
    scenarios::StormWatch watch(scenario, scenario.world, 10'000);
    const auto count = [&](int events) {
        for (int event = 0; event < events; ++event) {
            watch.count_event(Time{});
        }
    };
    CHECK_NOTHROW(count(10'000));
    CHECK_THROWS_AS(count(10'000), InputError);
}

struct Endless : Scenarios {
    [[nodiscard]] Json result_of(const std::string& steps, const std::string& flags,
                                 int status) const {
        write("endless.json", R"({
          "spaces": {"world": {"grid": [3, 1], "size": [600, 200]}}, "placement": "manual",
          "entities": {"hero": {"at": [10, 10]}, "gate": {"at": [20, 10]}, "far": {"at": [590, 10]}},
          "steps": [)" + steps + "]}");
        return json_of(fmt::format("{}run endless.json {}", capped, flags), status);
    }

    void check_never_rests(const std::string& steps, const std::string& flags,
                           std::string_view why) const {
        const std::string violations = result_of(steps, flags, 1).at("violations").dump();
        INFO(violations);
        CHECK(contains(violations, R"("property":"progress")"));
        CHECK(contains(violations, why));
    }
};

std::string always(std::string_view callback, std::string_view script) {
    return fmt::format(
        R"({{"on": {{"entity": "hero", "callback": "{}", "always": true, "do": [{}]}}}}, )",
        callback, script);
}

std::string shuttle() {
    const std::string there = R"({"teleport": {"entity": "hero", "near": "far"}})";
    const std::string back = R"({"teleport": {"entity": "hero", "near": "gate"}})";
    return always("onTeleportSuccess", back) + always("onTeleportSuccess", there) + there;
}

TEST_CASE_METHOD(Endless, "a script that teleports for ever fails progress", "[limits]") {
    const std::string protocol = GENERATE("bigworld", "epoch", "handoff", "kbengine");
    // On a faster network there are thousands of teleports, which take minutes under sanitizers.
    const std::string flags = "--set network.latency=100ms --protocol " + protocol;
    if (protocol == "kbengine") {
        // RW-5: the entity is still in transit, so the second teleport is refused.
        CHECK(result_of(shuttle(), flags, 0).at("stats").at("script_errors") == 1);
    } else {
        const Json first = result_of(shuttle(), flags, 1).at("violations").at(0);
        CHECK(first.at("property") == "progress");
    }
}

TEST_CASE_METHOD(Endless, "a script that calls itself gets a script error", "[limits]") {
    const std::string hop = R"({"teleport": {"entity": "hero", "to": [30, 10]}})";
    const std::string failed = R"(, {"assert": {"saw": [{"event": "script.error",
        "reason": "scripts set each other off without end"}]}})";
    // With two hops in it, the calls branch.
    const std::string script = GENERATE(false, true) ? hop + "," + hop : hop;
    const Json result = result_of(always("onTeleportSuccess", script) + hop + failed, "", 0);
    CHECK(result.at("verdict") == "pass");
}

TEST_CASE_METHOD(Endless, "a script runs every time only if it says always", "[limits]") {
    const std::string rest = R"({"add_timer": {"entity": "hero", "after": "1s", "every": "1s"}},
        {"wait": "3500ms"}, {"cancel_timers": "hero"})";
    const std::string steps =
        always("onTimer", R"({"call": {"entity": "hero", "name": "tick", "to": "base"}})") + rest;
    CHECK(result_of(steps, "", 0).at("stats").at("calls") == 3);
    CHECK(result_of(steps, "--set steps[0].on.always=false", 0).at("stats").at("calls") == 1);
}

TEST_CASE_METHOD(Endless, "timers that multiply meet a limit", "[limits]") {
    const std::string protocol = GENERATE("bigworld", "kbengine", "epoch", "handoff");
    const std::string timer = R"({"add_timer": {"entity": "hero", "after": "100ms"}})";
    const Json result =
        result_of(always("onTimer", timer + "," + timer) + timer + R"(, {"wait": "5s"})",
                  "--protocol " + protocol, 0);
    CHECK(result.at("stats").at("script_errors") > 0);
}

TEST_CASE_METHOD(Endless, "periodic work comes at most once in a tick", "[limits]") {
    const std::string flags = GENERATE("--protocol handoff --set config.savePeriod=",
                                       "--protocol kbengine --set config.backupPeriod=");
    const auto stats_at = [&](const char* period) {
        return result_of(R"({"wait": "2s"})", flags + period, 0).at("stats");
    };
    const Json each_tick = stats_at("100ms");
    CHECK(stats_at("1us") == each_tick);
    CHECK(stats_at("200ms") != each_tick);
}

#ifdef NDEBUG
TEST_CASE_METHOD(Endless, "work that takes no time fails progress", "[limits]") {
    check_never_rests(shuttle() + R"(, {"wait": "1440min"})",
                      "--protocol epoch --set network.latency=0s", "takes no time");
}

TEST_CASE_METHOD(Endless, "a forwarding loop cuts a long wait short", "[limits]") {
    check_never_rests(R"({"ghost": {"entity": "hero", "on": "C"}}, {"settle": true},
        {"hold": {"from": "A", "to": "C"}}, {"unghost": {"entity": "hero", "on": "C"}},
        {"offload": {"entity": "hero", "to": "B"}}, {"settle": true},
        {"offload": {"entity": "hero", "to": "C"}}, {"settle": true},
        {"release": {"from": "A", "to": "C"}},
        {"call": {"entity": "hero", "name": "heal", "from": "base"}}, {"wait": "1440min"})",
                      "--mutant FIX-1", "forwarded in a circle");
}
#endif

}  // namespace
}  // namespace ghostsim::tests
