#include <array>
#include <stdexcept>
#include <string>
#include <vector>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/compare/comparison.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/report/comparison_report.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::scenarios {
namespace {

/// Six entities jump one after another, and each stays real where it was.
Scenario six_twins() {
    std::string entities;
    std::string steps =
        R"({"offload": {"entity": "a", "to": "A"}}, {"assert": {"real": {"a": "B"}}})";
    for (const char name : std::string_view("abcdef")) {
        entities +=
            (entities.empty() ? "\"" : ", \"") + std::string(1, name) + R"(": {"at": [90, 50]})";
        steps += R"(, {"offload": {"entity": ")" + std::string(1, name) +
                 R"(", "to": "B"}}, {"wait": "200ms"})";
    }
    return parse_scenario(R"({"placement": "manual", "mutants": "keep-real-part",
        "spaces": {"w": {"cells": {"A": [0, 0, 100, 100], "B": [100, 0, 200, 100]}}},
        "entities": {)" + entities +
                              R"(}, "steps": [)" + steps + "]}",
                          "twins.json");
}

Protocol bigworld_waiving(std::span<const Waiver> waivers) {
    Protocol protocol = *all_protocols().front();
    protocol.waivers = waivers;
    return protocol;
}

/// Stands for a model that trips over its own belief, at the so manieth real.
struct Tripwire final : FactSink {
    explicit Tripwire(int reals) : reals_left(reals) {}
    void on(const Fact& fact) override {
        if (fact.event == Event::real_gain && --reals_left == 0) {
            throw std::logic_error("one real");
        }
    }

    int reals_left;
};

TEST_CASE("a run for comparison outlasts violations, refusals and asserts") {
    const Outcome outcome = run(six_twins(), {.purpose = Purpose::compare});
    CHECK(std::ranges::count(outcome.violations, "single-real", &Violation::property) == 6);
    CHECK_FALSE(outcome.complaint);
    REQUIRE(outcome.refused_steps.size() == 1);
    CHECK(outcome.refused_steps.front().index == 0);
}

TEST_CASE("a model may break down after a violation, but not before") {
    Tripwire late(7);
    const Outcome outcome = run(six_twins(), {.purpose = Purpose::compare, .observer = &late});
    CHECK(outcome.breakdown == "one real");
    CHECK(outcome.violated("single-real"));

    VariantResult result({six_twins()});
    result.add(3, outcome);
    CHECK(result.breakdowns.seed == 3);
    CHECK(result.figures.at("violations").sum() == 1);
    CHECK(result.figures.at("messages").count() == 0);

    Tripwire early(1);
    CHECK_THROWS_AS(run(six_twins(), {.purpose = Purpose::compare, .observer = &early}),
                    std::logic_error);
}

TEST_CASE("waivers decide what is promised") {
    constexpr std::array waivers{Waiver{"single-real", "", "No lock"},
                                 Waiver{"call-once", "never-ran", "No queue"},
                                 Waiver{"streaming", "", "No client", false}};
    Protocol protocol = bigworld_waiving(waivers);
    CHECK(promise_of(protocol, "single-real").kind == Promise::Kind::none);
    CHECK(promise_of(protocol, "call-once").why == "never-ran: No queue");
    CHECK(promise_of(protocol, "progress", true).kind == Promise::Kind::whole);
    CHECK(promised_properties(protocol).size() == properties::all_properties().size() - 2);
    protocol.survives_crashes = false;
    CHECK(promise_of(protocol, "progress", true).kind == Promise::Kind::none_under_crash);
    CHECK(promise_of(protocol, "streaming", true).kind == Promise::Kind::not_applicable);
}

TEST_CASE("under a crash that it does not survive, a protocol only has lapses") {
    Protocol protocol = bigworld_waiving({});
    protocol.survives_crashes = false;
    Scenario scenario = six_twins();
    scenario.protocol = &protocol;
    scenario.steps.push_back({Action{action::Crash{}}});
    const Outcome outcome{.violations = {{.property = "single-real"}}};

    Comparison comparison{.seeds = 1};
    comparison.results.emplace_back(Variant{scenario}).add(0, outcome);
    CHECK(comparison.results.front().figures.at("violations").sum() == 0);
    CHECK(comparison.results.front().figures.at("lapses").sum() == 1);
    const std::string text = report::comparison_text(comparison);
    CHECK(tests::contains(text, " (1)\n"));
    CHECK(tests::contains(text, "Promises nothing under a crash"));
}

TEST_CASE("the values of an axis are JSON, whose commas are their own") {
    const SweepAxis axis = parse_axis(R"(a.b=1,["1ms","2ms"],{"x":1,"y":2},"p\",q",r=s)");
    CHECK(axis.path == "a.b");
    CHECK(axis.values == std::vector<std::string>{"1", R"(["1ms","2ms"])", R"({"x":1,"y":2})",
                                                  R"("p\",q")", "r=s"});
    for (const char* bad : {"a", "a=", "a=1,,2"}) {
        CHECK_THROWS_AS(parse_axis(bad), InputError);
    }
}

}  // namespace
}  // namespace ghostsim::scenarios
