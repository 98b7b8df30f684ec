#include <array>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include <ghostsim/tests/properties/story.hpp>

namespace ghostsim::tests {
namespace {

constexpr std::string_view client_view = "client-view";

/// hero's client is on C, and looks 50 m around hero's real on A. other stands 40 m away.
constexpr std::string_view logged_in = R"(
    base property.declare hp entity=other flags=ALL_CLIENTS state=1
    A real.gain create space=world at=0,0; A real.gain create entity=other space=world at=40,0
    C client.login; A witness.range range=50; C view.create viewer=hero at=0,0)";

constexpr std::string_view sighted = R"(
    C view.enter entity=other viewer=hero; C view.create entity=other viewer=hero at=40,0
    C property.copy hp entity=other viewer=hero place=client state=1)";

}  // namespace

TEST_CASE("client-view: each entity is entered, created, updated and left, in that order") {
    Story story(logged_in);
    const std::string about = " entity=other viewer=hero";
    fails(story.with("C view.create" + about), client_view, "without having been told of it");
    fails(story.with("C view.leave" + about), client_view, "told to drop other");
    fails(story.with("C view.leave viewer=hero"), client_view, "its own player");
    fails(story.with("C view.create viewer=hero"), client_view, "had it already");
    story.then("C view.enter" + about);
    fails(story.with("C view.enter" + about), client_view, "had it already");
    fails(story.with("C view.call wave id=1" + about), client_view, "had not created it");
    passes(story.with("C view.leave" + about + "; C view.enter" + about));
    story.then("C view.create" + about);
    fails(story.with("C view.create" + about), client_view, "had it already");
    passes(story.with("C view.reset; C view.enter" + about));
    passes(story.with("C client.logout; C client.login; C view.enter" + about));
}

TEST_CASE("client-view: a call repeats only after a move or a new ghost") {
    const std::string seen = "C view.call wave entity=other viewer=hero id=1";
    Story story(logged_in);
    story.then(sighted).then("A call.send wave entity=other id=1 route=broadcast").then(seen);
    fails(story.with(seen), client_view, "neither entity had moved");
    passes(story.with("A real.lose offload to=B; B ghost.create entity=other;" + seen));
}

TEST_CASE("client-view: a broadcast reaches a client that has the entity throughout") {
    const std::string sent = "A call.send wave entity=other id=1 route=broadcast;";
    Story story(logged_in);
    passes(story.with(sent + std::string(sighted) + "; rest"));
    story.then(sighted);
    fails(story.with(sent + "rest"), client_view, "has not run call 1 of other");
    passes(story.with(sent + "C view.call wave entity=other viewer=hero id=1; rest"));
    passes(story.with(sent + "C view.leave entity=other viewer=hero;" + std::string(sighted) +
                      "; rest"));
    passes(story.with("base method.declare wave entity=other range=5;" + sent + "rest"));
}

TEST_CASE("call-once: a call to a client is owed once the client is ready for it") {
    const std::string from_cell = "A call.send hit id=1 route=cell-to-client;";
    const std::string from_base = "base call.send hit id=1 route=base-to-client;";
    passes(Story(from_base).with("rest"));
    fails(Story(logged_in).then(from_base).with("rest"), "call-once", "should have run");
    fails(Story(logged_in).then(from_cell).with("rest"), "call-once", "should have run");
    passes(Story(logged_in).then(from_cell).with("C client.logout; A witness.stop; rest"));
    passes(Story(logged_in).then("C view.reset").then(from_cell).with("A real.lose destroy; rest"));
}

TEST_CASE("client-view: at rest a client has exactly what is in range") {
    Story story(logged_in);
    fails(story.with("rest"), client_view, "has not heard of other");
    passes(story.with("A update entity=other at=51,0; rest"));
    passes(story.with("base entity.declare entity=other flags=server-only; rest"));
    passes(story.with("A witness.rule entity=other viewer=hero flags=withheld; rest"));
    fails(story.with("A update entity=other at=50,50; rest"), client_view, "has not heard");
    fails(story.with(
              "base entity.declare entity=other range=30; A update entity=other at=80,0; rest"),
          client_view, "has not heard");
    fails(story.with("A update entity=other at=900,0; A witness.rule entity=other viewer=hero "
                     "flags=pinned; rest"),
          client_view, "has not heard");

    passes(story.then(sighted).with("rest"));
    for (const char* change : {"A update entity=other at=51,0", "A witness.range range=39",
                               "A real.lose destroy entity=other",
                               "A witness.rule entity=other viewer=hero flags=withheld"}) {
        fails(story.with(fmt::format("{}; rest", change)), client_view, "still has other");
    }
    fails(story.with("A real.lose destroy; rest"), client_view, "still has hero");
    fails(story.with("A witness.stop; rest"), client_view, "has no cell player");
    fails(story.with("C client.logout; rest"), client_view, "still has a Witness");
    passes(story.with("C client.logout; A witness.stop; rest"));
}

TEST_CASE("client-view: an entity without a ghost is owed only where passes place ghosts") {
    const std::string apart = R"(A real.gain create space=world at=0,0; C client.login
        B real.gain create entity=other space=world at=40,0
        A witness.range range=50; C view.create viewer=hero at=0,0; )";
    fails(Story(apart).with("rest"), client_view, "has not heard of other");
    passes(Story(apart).with("A offload.disable; rest"));
    passes(Story(apart, {Placement::manual}).with("rest"));
}

TEST_CASE("client-view: at rest values and positions are current, within their detail") {
    Story story(logged_in);
    story.then(sighted);
    fails(story.with("A update entity=other at=41,0; rest"), client_view, "the real is at [41, 0]");
    fails(story.with("C input.send id=1 at=1,0; rest"), client_view, "has hero at [1, 0]");
    fails(story.with("A property.set hp entity=other version=1 state=2; rest"), client_view,
          "lacks the current hp of other");
    const auto with_property = [&](std::string_view traits) {
        return story.with(fmt::format("base property.declare mp {}; rest", traits));
    };
    passes(with_property("entity=other flags=OTHER_CLIENTS range=40"));
    fails(with_property("entity=other flags=OTHER_CLIENTS range=41"), client_view, "mp of other");
    passes(with_property("entity=other flags=OWN_CLIENT"));
    passes(with_property("flags=OTHER_CLIENTS"));
    fails(with_property("flags=OWN_CLIENT"), client_view, "mp of hero");
    fails(with_property("flags=BASE_AND_CLIENT"), client_view, "mp of hero");
}

TEST_CASE("client-view: only stock may leave an entry waiting, or values behind a gap") {
    const bool is_stock = GENERATE(false, true);
    Story story(logged_in, {.allows_stuck_views = is_stock});
    const std::string entered = "C view.enter entity=other viewer=hero;";
    CHECK(story.with(entered + "A discard requestEntityUpdate entity=other; rest").empty() ==
          is_stock);
    fails(story.with(entered + "rest"), client_view, "still waits for other");
    story.then("A history.trim entity=other");
    story.then(sighted).then("A property.set hp entity=other version=1 state=2");
    CHECK(story.with("A history.trim entity=other; rest").empty() == is_stock);
    fails(story.with("rest"), client_view, "lacks the current hp");
}

TEST_CASE("client-view: a Witness waits for its peers, and pays for what it overspends") {
    Story story(logged_in);
    fails(story.with("A witness.update id=1 awaiting=B t=100 due=200"), client_view,
          "should have waited");
    passes(story.with("A witness.update id=1 awaiting=B t=200 due=200"));
    passes(story.with("A witness.update id=1 bytes=443 budget=222; A witness.update id=2"));
    story.then("A witness.update id=1 bytes=444 budget=222");
    fails(story.with("A witness.update id=2"), client_view, "had spent this one's budget too");
    passes(story.with("A witness.update id=3"));
}

TEST_CASE("data-domains: only a declared property is judged") {
    Story story("base property.declare gold flags=BASE");
    fails(story.with("A property.copy gold place=real"), "data-domains", "reached the real");
    passes(story.with("A property.copy hp place=real"));
}

TEST_CASE("data-domains: each flag admits its own places and no others") {
    // On the real, a ghost, the own client and another's.
    const auto [flags, allowed] =
        GENERATE(table<std::string, std::string>({{"BASE", "----"},
                                                  {"BASE_AND_CLIENT", "--o-"},
                                                  {"CELL_PRIVATE", "r---"},
                                                  {"CELL_PUBLIC", "rg--"},
                                                  {"OWN_CLIENT", "r-o-"},
                                                  {"CELL_PUBLIC_AND_OWN", "rgo-"},
                                                  {"OTHER_CLIENTS", "rg-a"},
                                                  {"ALL_CLIENTS", "rgoa"}}));
    Story story("base property.declare hp flags=" + flags + R"(; C client.login
        B client.login entity=other; B view.enter viewer=other; B view.create viewer=other)");
    const std::array copies{"A property.copy hp place=real", "A property.copy hp place=ghost",
                            "C property.copy hp place=client viewer=hero",
                            "B property.copy hp place=client viewer=other"};
    for (std::size_t index = 0; index < copies.size(); ++index) {
        CAPTURE(flags, copies.at(index));
        CHECK(story.with(copies.at(index)).empty() == (allowed[index] != '-'));
    }
    fails(story.with("db property.copy hp place=row"), "data-domains", "not persistent");
    passes(story.with(
        "base property.declare gold flags=BASE persistent=1; db property.copy gold place=row"));
}

TEST_CASE("exposed-only: a client's call runs if and only if it is exposed to that client") {
    Story story;
    passes(story.with("A call.run jump caller=hero"));
    fails(story.with("A call.run jump caller=other"), "exposed-only", "only to its own client");
    story.then(
        "base method.declare jump flags=OWN_CLIENT; base method.declare wave flags=ALL_CLIENTS");
    passes(
        story.with("A call.run jump caller=hero; A call.run wave caller=other; A call.run cheat"));
    passes(story.with("A call.refuse jump caller=other; base call.refuse cheat caller=hero"));
    fails(story.with("A call.run cheat caller=hero"), "exposed-only", "it is not exposed");
    fails(story.with("A call.refuse wave caller=other"), "exposed-only", "exposed to ALL_CLIENTS");
}

TEST_CASE("riders-together: at rest a rider is in its seat, on its vehicle's host") {
    const std::string seated =
        "A real.gain create space=world at=1,0; A vehicle.board vehicle=other at=1,0;";
    const auto with_vehicle = [&](std::string_view facts) {
        return Story(seated).with(fmt::format("{}; rest", facts));
    };
    const std::string near = "A real.gain create entity=other space=world at=0,0";
    const std::string away = "B real.gain create entity=other space=world at=0,0";
    passes(with_vehicle(near));
    fails(with_vehicle(away), "riders-together", "hero is real on A, but rides other");
    passes(with_vehicle(away + "; A vehicle.leave vehicle=other"));
    passes(Story(seated, {Placement::manual}).with(away + "; B cell.retire space=world; rest"));
    fails(with_vehicle(near + "; A update entity=other at=5,0"), "riders-together", "is at [6, 0]");
    fails(with_vehicle(near + "; A real.lose destroy entity=other"), "riders-together",
          "was destroyed");
    fails(with_vehicle("A real.gain create entity=other space=cave"), "riders-together", "in cave");
}

TEST_CASE("persistence: an acknowledged save holds what came before it, for good") {
    const auto written = [](int save, int version) {
        return fmt::format("db property.copy gold place=row version={}; db db.write id={};",
                           version, save);
    };
    Story story(R"(base property.declare gold flags=CELL_PRIVATE persistent=1
        A real.gain create; base base.route to=A; A property.set gold version=1; base db.save id=1
        A property.set gold version=2; base db.save id=2)");
    fails(story.with("base db.ack id=1"), "persistence", "lacks version 1 of gold");
    fails(story.with(written(2, 1) + "base db.ack id=2"), "persistence", "lacks version 2");
    fails(story.with(written(2, 2) + written(1, 1) + "base db.ack id=2"), "persistence",
          "lacks version 2");
    passes(story.with(written(1, 1) + "base db.ack id=1; base db.fail id=2"));

    story.then(written(2, 2) + "base db.ack id=2");
    fails(story.with(written(1, 1)), "persistence", "over version 2");
    fails(story.with("base db.load"), "persistence", "loaded at");
    fails(story.with("base property.copy gold place=load version=1; base db.load"), "persistence",
          "without version 2");
    passes(story.with("base property.copy gold place=load version=2; base db.load"));
}

TEST_CASE("persistence: a Base that has not heard of its real saves what it has") {
    passes(Story(R"(base property.declare gold flags=CELL_PRIVATE persistent=1
        A real.gain create; A property.set gold version=1; base db.save id=1
        db property.copy gold place=row version=0; db db.write id=1; base db.ack id=1)")
               .violations());
}

TEST_CASE("a destroyed Base leaves no real, and is owed no calls") {
    Story story("base base.create; A real.gain create; base base.route to=A");
    fails(story.with("base base.destroy; rest"), "base-route", "though its Base was destroyed");
    story.then(
        "B call.send hit id=1 route=app-to-base; A real.lose destroy; base base.route to=none");
    fails(story.with("rest"), "call-once", "should have run");
    passes(story.with("base base.destroy; B call.send hit id=2 route=app-to-base; rest"));
    fails(
        story.with("base base.destroy; base db.load; B call.send hit id=2 route=app-to-base; rest"),
        "call-once", "Call 2");
}

TEST_CASE("a client's calls are owed, and in order, while it stays logged in") {
    const std::string way = GENERATE("route=client-to-cell", "route=client-to-base");
    Story story(
        fmt::format("A real.gain create; C call.send a id=1 {0}; C call.send b id=2 {0}", way));
    fails(story.with("rest"), "call-once", "should have run");
    passes(story.with("C client.logout; rest"));
    passes(story.with("base call.refuse a id=1; A call.run b id=2; rest"));
    fails(story.with(fmt::format("A call.run b id=2 {0}; A call.run a id=1 {0}", way)),
          "call-order", "should have run before");
}

}  // namespace ghostsim::tests
