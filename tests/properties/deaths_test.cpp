#include <ghostsim/tests/properties/story.hpp>

namespace ghostsim::tests {

TEST_CASE("single-real: a process that was declared dead counts while it runs") {
    Story story("base base.create; A real.gain create; mgr death.declare timeout of=A awaiting=B");
    fails(story.with("B real.gain restore"), "single-real", "while still real on A");
    passes(story.with("A node.crash killed; B real.gain restore"));

    story.then(GENERATE("A lease.expire", "A node.pause")).then("B real.gain restore");
    passes(story.with("A node.crash killed"));
    fails(story.with("A node.wake"), "single-real", "A went back to work");
    fails(story.with("A update version=9"), "single-real", "A went back to work");
}

TEST_CASE("entity-survival: a crash costs only an entity without a Base") {
    passes(Story("A real.gain create").with("A node.crash crash; rest"));
    Story story("base base.create; A real.gain create; base base.route to=A");
    fails(story.with("A node.crash crash; rest"), "entity-survival", "is lost");
    passes(story.with("A node.crash crash; B real.gain restore; base base.route to=B; rest"));
    passes(story.with("A real.lose offload to=B; B node.crash crash; A real.gain restore"));
    fails(story.with("A real.lose offload to=B; C node.crash crash; A real.gain restore"),
          "entity-survival", "though no process failed");
    passes(story.with("A real.lose destroy; A node.crash crash; B real.gain restore"));
    fails(story.with("A real.lose destroy; C node.crash crash; B real.gain restore"),
          "entity-survival", "should have stayed so");
}

TEST_CASE("entity-survival: a retirement costs nothing") {
    constexpr std::string_view sent_to_retiree =
        "A real.gain create; A real.lose teleport to=B; B node.crash retired; A death.notice of=B";
    fails(Story(sent_to_retiree).with("rest"), "entity-survival", "is lost");
    fails(Story("base base.create").then(sent_to_retiree).with("A real.gain restore"),
          "entity-survival", "though no process failed");
    fails(Story("A real.gain create").with("A node.crash retired; rest"), "entity-survival",
          "is lost");
}

TEST_CASE("entity-survival: silence alone does not end the server") {
    Story story("mgr death.declare timeout of=A awaiting=B; A node.crash killed");
    fails(story.with("mgr server.shutdown crash"), "entity-survival", "no process had crashed");
    passes(story.with("mgr server.shutdown asked"));
    passes(story.with("B node.crash crash; mgr server.shutdown crash"));
    fails(story.with("mgr death.declare timeout of=B"), "entity-survival", "was the last");
}

TEST_CASE("state-preserved: a restore has the state of the last backup") {
    Story story(
        "base base.create; A real.gain create; base backup.keep state=1; base backup.keep state=3;"
        "A node.crash crash; B real.gain restore");
    passes(story.with("B backup.load state=3"));
    fails(story.with("B backup.load state=1"), "state-preserved", "differs from the last backup");
}

TEST_CASE("call-once: a death excuses only the calls that the process may have had") {
    Story story("A real.gain create; B call.send poke id=1 route=mailbox");
    fails(story.with("C node.crash crash; A death.notice of=C; rest"), "call-once", "has not run");
    passes(story.with("B node.crash crash; rest"));
    passes(story.with("B send runScriptMethod to=C; C node.crash crash; rest"));
    fails(story.with("B node.crash crash; A call.run poke id=1; A call.run poke id=1"), "call-once",
          "already run once");
}

TEST_CASE("base-survival: a Base that was backed up outlives its BaseApp, once") {
    Story story("base base.arrive create; base2 base.backup in-use from=base state=5");
    fails(story.with("base node.crash crash; rest"), "base-survival", "no BaseApp has the Base");
    passes(story.with("base node.crash crash; base2 base.arrive restore from=base state=5; rest"));
    fails(story.with("base node.crash crash; base2 base.arrive restore from=base state=7"),
          "base-survival", "properties that differ");
    fails(story.with("base2 base.arrive restore from=base"), "base-survival", "still ran one");
    fails(story.with("base lease.expire; base2 base.arrive restore from=base; base node.wake"),
          "base-survival", "went back to work");
    passes(Story("base base.arrive create").with("base node.crash crash; rest"));
}

TEST_CASE("base-survival: after its holder's death, a Base is safe again with the new hash") {
    Story story(
        "base base.arrive create; base2 base.backup in-use from=base; base2 node.crash crash;"
        "base3 base.backup in-advance from=base");
    passes(story.with("base node.crash crash; rest"));
    fails(story.with("base base.rehash; base node.crash crash; rest"), "base-survival",
          "no BaseApp has the Base");
}

TEST_CASE("base-survival: an offloaded Base arrives as it left, and a destroyed one stays so") {
    Story story("base base.arrive create; base2 base.backup in-use from=base");
    passes(story.with("base base.leave to=base2 state=5; base2 base.arrive offload state=5; rest"));
    fails(story.with("base base.leave to=base2 state=5; base2 base.arrive offload state=7"),
          "base-survival", "properties that differ");
    fails(story.with("base base.leave to=base2; rest"), "base-survival", "no BaseApp has the Base");
    fails(story.with("base base.destroy; rest"), "base-survival", "still keeps a backup");
    passes(story.with("base base.destroy; base2 base.forget from=base; rest"));
    fails(story.with("base base.destroy; base2 base.arrive restore from=base"), "base-survival",
          "had destroyed it");
}

TEST_CASE("base-survival: an earlier offload's state may be restored only until a backup follows") {
    Story story(R"(base base.arrive create
                   base base.leave to=base2 state=5; base2 base.arrive offload state=5
                   base2 base.leave to=base3 state=7; base3 base.arrive offload state=7)");
    constexpr std::string_view restored_as_first_offloaded =
        "base3 node.crash crash; base base.arrive restore from=base3 state=5";
    passes(story.with(restored_as_first_offloaded));
    story.then("base2 base.backup in-use from=base3 state=9");
    fails(story.with(restored_as_first_offloaded), "base-survival", "properties that differ");
}

TEST_CASE("base-survival: a Base outlives one failure, though the next in line has had no Base") {
    Story backed_up("base base.arrive create; A base.backup in-use from=base; B base.rehash");
    backed_up.then("base node.crash crash");
    fails(backed_up.with("rest"), "base-survival", "no BaseApp has the Base");
    fails(backed_up.with("C node.crash crash; rest"), "base-survival", "no BaseApp has the Base");
    passes(backed_up.with("B node.crash crash; rest"));
}

}  // namespace ghostsim::tests
