#include <array>

#include <ghostsim/tests/properties/story.hpp>

namespace ghostsim::tests {

TEST_CASE("assets-conserved: storage holds what the transfers leave") {
    Story story("db asset.open balance=5; db asset.move other=other amount=2 balance=3");
    passes(story.with("db asset.move entity=other other=hero amount=2 balance=0"));
    fails(story.with("db asset.move other=other amount=1 balance=4"), "assets-conserved",
          "duplicated");
    fails(story.with("db asset.move other=other amount=1 balance=1"), "assets-conserved", "lost");
    fails(story.with("db asset.move other=other amount=4 balance=-1"), "assets-conserved",
          "had only 3");
}

TEST_CASE("one-handoff: a border hands an entity back only beyond the band") {
    Story story(R"(A real.gain create; A migration.begin border range=10; A real.lose offload to=B
                   B real.gain offload from=A at=100,0)");
    const auto back = [&](const std::string& why, const std::string& at) {
        return story.with("B migration.begin " + why + " range=10; B real.lose offload to=A;" +
                          "A real.gain offload from=B at=" + at);
    };
    fails(back("border", "91,0"), "one-handoff", "only 9 m");
    passes(back("border", "90,0"));
    passes(back("map", "100,0"));
}

TEST_CASE("single-real: a fenced process no longer counts, but may not work either") {
    Story story("base base.create; A real.gain create version=0; base node.fence of=A");
    story.then("B real.gain restore version=0");
    passes(story.with("B update version=1"));
    fails(story.with("A update version=1"), "single-real", "after it had been shut out");
}

TEST_CASE("single-real: no call runs on the copy that a move left") {
    fails(Story("A real.gain create; A real.lose teleport to=B").with("A call.run poke id=1"),
          "single-real", "not the real");
}

TEST_CASE("callback-order: no reply comes from before a move") {
    Story story("A real.gain create; A request.send id=1; A real.lose offload to=B");
    passes(story.with("A real.gain bounce; A request.reply id=1"));
    fails(story.with("B real.gain offload; B real.lose offload to=A; A real.gain offload;"
                     "A request.reply id=1"),
          "callback-order", "has moved since");
}

TEST_CASE("call-order: a CellApp's calls by a kept address run in order") {
    Story story(R"(A real.gain create; B call.send a id=1 route=app-to-cell
                   C call.send b id=2 route=app-to-cell; B call.send c id=3 route=app-to-cell)");
    passes(story.with("A call.run b id=2 route=app-to-cell; A call.run a id=1 route=app-to-cell"));
    fails(story.with("A call.run c id=3 route=app-to-cell; A call.run a id=1 route=app-to-cell"),
          "call-order", "should have run before");
}

TEST_CASE("a waiver turns its own clause into a lapse, and no other") {
    const Names names{.nodes = {"A"}, .entities = {"hero"}};
    const std::array waivers{Waiver{"call-once", "met-expired-route"}};
    const bool has_expired = GENERATE(true, false);
    properties::Judge judge(names, {}, waivers);
    const auto tell = [&](Event event, std::string_view name = "") {
        judge.on({.event = event,
                  .entity = EntityId{0},
                  .name = name,
                  .route = route::base_to_cell,
                  .id = 1,
                  .node = NodeId{0}});
    };
    tell(Event::call_send);
    if (has_expired) {
        tell(Event::route_expire);
    }
    tell(Event::discard);
    judge.on({.event = Event::rest});
    CHECK(judge.lapses().size() == (has_expired ? 1 : 0));
    CHECK(judge.violations().size() == (has_expired ? 0 : 1));
}

TEST_CASE("client-view: a Witness on a grid sees the squares around it, on any node") {
    Story story(R"(A real.gain create at=10,10; C client.login; A witness.range range=100 flags=grid
                   C view.create viewer=hero at=10,10)");
    passes(story.with("B real.gain create entity=other at=200,10; rest"));
    fails(story.with("B real.gain create entity=other at=199,10; rest"), "client-view",
          "has not heard of other");
    fails(story.with("C view.move viewer=hero version=5; C view.move viewer=hero version=4"),
          "client-view", "older state");
}

TEST_CASE("streaming: sections go through their phases, and Done waits for them") {
    Story story(R"(C section.declare id=1 space=world state=7; C section.view space=world at=0,0
                   C preload.begin id=1 space=world at=0,0; C section.change queued id=1)");
    fails(story.with("C section.change resident id=1"), "streaming", "not the order");
    passes(story.with("C section.change resident id=2"));  // It was never declared.
    fails(story.with("rest"), "streaming", "still lacks section 1");
    story.then("C section.change loading id=1; C section.change staged id=1");
    fails(story.with("C preload.done id=1"), "streaming", "was not resident");
    fails(story.with("C section.change resident id=1 version=1 state=8"), "streaming",
          "wrong entity");
    story.then("C section.change resident id=1 version=1 state=7; C preload.done id=1");
    passes(story.with("A preload.accept id=1; rest"));
    fails(story.with("A preload.accept id=2"), "streaming", "an earlier attempt");
    fails(story.with("C section.change unloaded id=1"), "streaming", "still needed");
}

}  // namespace ghostsim::tests
