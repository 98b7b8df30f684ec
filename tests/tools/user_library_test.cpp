#include <array>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include <ghostsim/catch2.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/tools/sandbox.hpp>
#include <ghostsim/tests/tools/user_protocols.hpp>

namespace ghostsim::tests::user {
namespace {

using api::Passes;
using api::Protocol;
using api::Registry;
using api::Result;
using api::Violates;

/// A file in which hero starts on the first of three CellApps.
class Story {
public:
    explicit Story(const std::string& steps, const std::string& more = R"("placement": "manual")") {
        sandbox_.write("story.json", R"({
            "spaces": {"world": {"cells": {"A": [0, 0, 9, 9], "B": [9, 0, 18, 9], "C": [18, 0, 27, 9]}}},
            "entities": {"hero": {"at": [1, 1], "properties": {"hp": 1}}},
            "explore": {"kinds": ["offload"]},
            "steps": [)" + steps + "], " +
                                         more + "}");
    }

    [[nodiscard]] std::string file() const { return (sandbox_.folder() / "story.json").string(); }

private:
    Sandbox sandbox_;
};

const std::string to_b = R"({"offload": {"entity": "hero", "to": "B"}}, {"settle": true})";

Protocol toss() {
    return Protocol::of<Toss, Transfer>("toss", "");
}

std::string error_of(const Registry& registry) {
    try {
        api::fuzz(registry, 1);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
    return "no error";
}

TEST_CASE("a user's protocols pass generated runs, and their mutants do not", "[library]") {
    const Registry registry{.protocols = {relay(), mirror(), retry()}};
    for (const char* protocol : {"relay", "mirror", "retry"}) {
        const Result result = api::fuzz(registry, 40, {.protocol = protocol});
        CHECK_THAT(result, Passes());
        CHECK(!contains(result.account, "with 0 migrations"));
    }
    const Story still("");
    CHECK_THAT(api::explore(registry, still.file(), 2), Passes());
    CHECK_THAT(api::explore(registry, still.file(), 2, {.profile = "stock"}),
               Violates("base-route"));

    const Story call(R"({"call": {"entity": "hero", "name": "f", "from": "base"}}, )" + to_b);
    CHECK_THAT(api::replay(registry, call.file()), Passes());
    CHECK_THAT(api::replay(registry, call.file(), {.mutants = {"follow-trail"}}),
               Violates("call-once"));

    const Story set(to_b + R"(, {"set": {"entity": "hero", "property": "hp", "value": 2}},
        {"assert": {"ghosts": {"hero": ["A", "C"]}}})");
    CHECK_THAT(api::replay(registry, set.file(), {.protocol = "mirror"}), Passes());
    CHECK_THAT(
        api::replay(registry, set.file(), {.protocol = "mirror", .mutants = {"tell-ghosts"}}),
        Violates("ghost-convergence"));

    const Story twice(R"({"duplicate": {"from": "A", "to": "B"}}, )" + to_b);
    CHECK_THAT(api::replay(registry, twice.file(), {.protocol = "retry"}), Passes());
    CHECK_THAT(api::replay(registry, twice.file(), {.protocol = "retry", .mutants = {"take-once"}}),
               Violates("single-real"));
}

TEST_CASE("a user's node takes steps, crosses borders and hears of deaths", "[library]") {
    const Story walk(R"({"move": {"entity": "hero", "to": [20, 1], "speed": 20}}, {"settle": true},
        {"call": {"entity": "hero", "name": "f", "from": "A",
                  "do": [{"set": {"entity": "hero", "property": "hp", "value": 7}}]}}, {"settle": true},
        {"assert": {"entity": {"hero": {"real": "C", "base_route": "C", "properties": {"hp": 7}}}}})",
                     R"("placement": "automatic")");
    CHECK_THAT(api::replay({{relay()}}, walk.file()), Passes());

    const Story locked(R"({"set": {"entity": "hero", "property": "hp", "value": "locked"}})");
    const Result refused = api::replay({{relay()}}, locked.file());
    CHECK(!refused.passed);
    CHECK(contains(refused.account, "that value is locked"));

    const Story crash(R"({"wait": "2s"}, {"crash": "A"})");
    CHECK_THAT(api::replay({{retry()}}, crash.file()), Passes());
    CHECK_THAT(api::replay({{toss()}}, crash.file()), Violates("entity-survival"));
    CHECK(!api::fuzz({{toss().with_crashes()}}, 40, {.set = {"placement=manual"}}).passed);
}

template <bool is_in_state, int most = 10>
struct FewMoves {
    int moves = 0;

    void on_fact(const api::Fact& fact, api::Findings& findings) {
        if (fact.event == "real.gain" && fact.name == "offload" && ++moves > most) {
            findings.violation(fact.entity, findings.name_of(fact.entity) + " {moved} again.");
        }
    }
    [[nodiscard]] int fields() const { return is_in_state ? moves : 0; }
};

template <bool is_in_state>
struct Tiring : Toss {
    int departures = 0;

    void on_step(Context& context, const api::Offload& step) {
        if (++departures > 5) {
            throw std::runtime_error("tired");
        }
        Toss::on_step(context, step);
    }
    [[nodiscard]] int fields() const { return is_in_state ? departures : 0; }
};

TEST_CASE("explore tells states apart by a user's nodes and books", "[library]") {
    const Story still("");
    const auto search = [&](const Registry& registry) {
        return api::explore(registry, still.file(), 11);
    };
    CHECK_THAT(search({{toss()}, {api::Property::of<FewMoves<true>>("calm", "")}}),
               Violates("calm"));
    CHECK_THAT(search({{Protocol::of<Tiring<true>, Transfer>("tiring", "")}}),
               Violates("engine-assertion"));
    // Left out of the state, the same counts are missed.
    CHECK_THAT(search({{toss()}, {api::Property::of<FewMoves<false>>("calm", "")}}), Passes());
    CHECK_THAT(search({{Protocol::of<Tiring<false>, Transfer>("tiring", "")}}), Passes());
}

TEST_CASE("a user's property judges a built-in protocol, while it is registered", "[library]") {
    const Registry registry{.properties = {api::Property::of<FewMoves<true, 2>>("calm", "")}};
    const Story tour(
        to_b + R"(, {"offload": {"entity": "hero", "to": "C"}}, {"settle": true}, )" + to_b,
        R"("placement": "manual", "expect": {"violation": "calm"})");
    const Result result = api::replay(registry, tour.file());
    CHECK_THAT(result, Passes() && Violates("calm"));
    CHECK(contains(result.account, "hero {moved} again."));
    CHECK_THROWS_AS(api::replay({}, tour.file()), std::runtime_error);
}

/// Makes the mistake that its option picks.
struct Clumsy : Toss {
    static void on_step(Context& context, const api::Offload& step) {
        const std::vector<std::function<void()>> mistakes{
            [&] { context.lose(api::no_entity, step.to, Cause::offload); },
            [&] { context.gain({}, step.to, Cause::offload); },
            [&] { context.send(api::no_node, step.entity, Transfer{}); },
            [&] { context.send(step.to, step.entity, Moved{}); },
            [&] { context.arm("x", step.entity, std::chrono::seconds(1)); },
            [&] { context.reach("x"); },
            [&] { std::ignore = context.duration("mistake"); },
            [&] { context.report({.event = "real.gain", .entity = step.entity}); },
            [&] { context.report({.event = "ghost.create", .entity = step.entity}); },
            [&] { context.report({.event = "discard"}); },
        };
        mistakes.at(context.count("mistake"))();
    }
};

TEST_CASE("a handler's misuse of the library is a violation that names it", "[library]") {
    const Registry registry{
        {Protocol::of<Clumsy, Transfer>("clumsy", "").option("mistake", "", 0, 0, 9)}};
    const Story story(to_b);
    int mistake = 0;
    for (const char* words :
         {"lose: the entity is not real here", "the Entity is empty", "send: there is no such node",
          R"(does not list the message "moved")", "the node has no on_timer", R"(no probe "x")",
          "is read with count()", R"(cannot report "real.gain")", "needs with_ghosts()",
          "report: there is no such entity"}) {
        const Result result = api::replay(registry, story.file(),
                                          {.set = {"config.mistake=" + std::to_string(mistake++)}});
        CAPTURE(words, result);
        CHECK((result.violates("engine-assertion") && contains(result.account, words)));
    }
}

TEST_CASE("a registry that cannot work is refused with the cause", "[library]") {
    CHECK(contains(error_of({{toss(), toss()}}), R"(already a protocol "toss")"));
    CHECK(contains(error_of({{Protocol::of<Toss, Transfer>("epoch", "")}}), R"(protocol "epoch")"));
    CHECK(contains(error_of({{Protocol::of<Toss>("mute", "")}}), "from 1 to 128 messages"));
    CHECK(contains(error_of({{toss().timer("tick")}}), R"(already a timer "tick")"));
    CHECK(contains(error_of({{toss().node<Keeper>("Keeper")}}), "small letter"));
    CHECK(contains(error_of({{toss().waive("single_real", "")}}), "which is no property"));
    CHECK(contains(error_of({{toss().option("n", "", 5, 1, 2)}}), "least <= usual <= most"));
    for (const char* name : {"../up", "", "single-real"}) {
        CHECK(contains(error_of({{toss()}, {api::Property::of<FewMoves<true>>(name, "")}}),
                       std::string("property \"") + name));
    }
    CHECK(error_of({{toss()}}) == "no error");
}

struct Sundry {
    std::optional<int> maybe;
    std::vector<std::string> words;
    std::variant<int, unsigned> either;
    std::array<api::Point, 2> points{};
    std::map<int, std::set<bool>> nested;
    api::Duration time{};
    float real = 0;
};

TEST_CASE("every field of a user's value reaches its bytes", "[library]") {
    const std::vector<Sundry> values{{},
                                     {.maybe = 0},
                                     {.maybe = -1},
                                     {.words = {"ab"}},
                                     {.words = {"a", "b"}},
                                     {.words = {""}},
                                     {.either = 0U},
                                     {.points = {{{}, {0, 1}}}},
                                     {.nested = {{0, {}}}},
                                     {.nested = {{0, {false}}}},
                                     {.time = api::Duration{1}},
                                     {.real = 0.5F}};
    std::set<std::string> seen;
    for (const bool is_first : {true, false}) {
        for (const Sundry& value : values) {
            std::string bytes;
            api::detail::write(bytes, Sundry(value));
            CHECK(seen.insert(bytes).second == is_first);
        }
    }
}

}  // namespace
}  // namespace ghostsim::tests::user
