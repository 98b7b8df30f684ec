#include <algorithm>
#include <set>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/traces/sequence_stories.hpp>
#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/states/transitions.hpp>
#include <ghostsim/traces/states/view.hpp>

namespace ghostsim::tests::states {
namespace {

using namespace std::chrono_literals;
using Lines = std::vector<std::string>;
using traces::Format;
using traces::RenderOptions;
using traces::View;
using traces::states::Machine;

/// One machine in words: its edges, then where the violations stand.
Lines steps_of(const Story& story, Machine machine, const RenderOptions& options = {}) {
    const auto tally = traces::states::sum_of(story.trace, options).tally;
    Lines lines;
    for (const auto& [ends, edge] : tally.edges) {
        for (const auto& [cause, count] : edge.counts) {
            if (info_of(ends.first).machine == machine) {
                lines.push_back(fmt::format("{} > {}: {} x {}{}", info_of(ends.first).name,
                                            info_of(ends.second).name, cause, count,
                                            edge.is_violating ? " (red)" : ""));
            }
        }
    }
    for (const auto& violation : tally.violations) {
        for (const auto state : violation.states) {
            if (info_of(state).machine == machine) {
                lines.push_back(fmt::format("red {}", info_of(state).name));
            }
        }
    }
    return lines;
}

Lines handoffs_of(const Story& story, const RenderOptions& options = {}) {
    return steps_of(story, Machine::handoff, options);
}

bool has(const Lines& lines, std::string_view line) {
    return std::ranges::find(lines, line) != lines.end();
}

std::string picture_of(const Story& story, Format format, const std::string& machine) {
    return render(story.trace, {.view = View::states, .machine = machine}, format).content;
}

/// The first line that has those words.
std::string line_with(const std::string& text, std::string_view words) {
    const std::size_t found = text.find(words);
    REQUIRE(found != std::string::npos);
    const std::size_t start = text.rfind('\n', found) + 1;
    return text.substr(start, text.find('\n', found) - start);
}

/// B's cell is removed, and must hear from A and C.
Story removal() {
    Story story;
    story.entity = "";
    story.add("A", Event::cell_add);
    story.add("C", Event::cell_add);
    story.add("B", Event::cell_add);
    story.add("B", Event::cell_retire);
    story.add("B", Event::cell_ack, "", "C");
    story.add("B", Event::cell_remove).awaiting = {NodeId{0}, NodeId{1}};
    story.wait();
    return story;
}

}  // namespace

TEST_CASE("an offload walks the nine states, and set-up is not counted") {
    CHECK(handoffs_of(to_and_fro(1)) ==
          Lines{"RealOnSource > GhostPreparedOnDest: ghost made earlier x 1",
                "GhostPreparedOnDest > OffloadQueued: listed for offload x 1",
                "OffloadQueued > LeavingSource: onLeavingCell x 1",
                "LeavingSource > StreamingToDest: onload sent x 1",
                "StreamingToDest > GhostOnSource: source lets go x 1",
                "GhostOnSource > RealOnDest: onload handled x 1",
                "RealOnDest > AwaitGhostSetReal: ghostSetReal sent x 1",
                "AwaitGhostSetReal > GhostFollowingNewReal: ghostSetReal handled x 1"});
    CHECK(steps_of(to_and_fro(1), Machine::ghost) ==
          Lines{"NoGhost > GhostOfFormerReal: the real leaves x 1",
                "GhostOfFormerReal > GhostFollowing: ghostSetReal handled x 1",
                "GhostCreated > GhostBecameReal: onload handled x 1"});
    CHECK(steps_of(to_and_fro(1), Machine::entity) ==
          Lines{"EntityReal > EntityInFlight: offload x 1",
                "EntityInFlight > EntityReal: arrives x 1"});
    CHECK(has(steps_of(to_and_fro(1), Machine::ghost, {.from = 0s}),
              "NoGhost > GhostCreated: createGhost handled x 1"));
}

TEST_CASE("moves that overlap are followed separately") {
    Story story;
    story.set_up("A", {"B"});
    const auto to_first_source = story.offload("A", "B");
    story.add("B", Event::haunt_add, "", "C");
    story.receive(story.offload("B", "C"));
    story.add("B", Event::ghost_follow, "", "C");
    story.wait();
    story.violate("A", "A still waits");
    story.receive(to_first_source);
    story.add("A", Event::ghost_follow, "", "B");

    const Lines machine = handoffs_of(story);
    CHECK(has(machine, "RealOnSource > GhostPreparedOnDest: createGhost sent just now x 1"));
    CHECK(has(machine, "RealOnDest > AwaitGhostSetReal: ghostSetReal sent x 2"));
    CHECK(has(machine, "AwaitGhostSetReal > GhostFollowingNewReal: ghostSetReal handled x 2"));
    CHECK(has(machine, "red AwaitGhostSetReal"));
}

TEST_CASE("a teleport arrives, stays on its app, bounces or is lost") {
    Story story;
    story.set_up("A", {});
    SECTION("arrives") {
        story.teleport("A", "B");
        story.add("B", Event::real_gain, cause::teleport, "A");
        story.receive(story.send("B", "delGhost", "A"));
        story.add("A", Event::ghost_delete);
        CHECK(handoffs_of(story) ==
              Lines{"RealOnSource > TeleportLeaving: onLeavingCell x 1",
                    "TeleportLeaving > TeleportStreaming: onloadTeleportedEntity sent x 1",
                    "TeleportStreaming > TeleportInFlight: source lets go x 1",
                    "TeleportInFlight > TeleportArrived: onloadTeleportedEntity handled x 1",
                    "TeleportArrived > TeleportAwaitDelGhost: delGhost sent x 1",
                    "TeleportAwaitDelGhost > TeleportDone: delGhost handled x 1"});
    }
    SECTION("same app") {
        story.teleport("A", "A");
        story.add("A", Event::ghost_delete, cause::teleport);
        story.add("A", Event::ghost_create, "", "A");
        story.add("A", Event::real_gain, cause::teleport, "A");
        CHECK(has(handoffs_of(story),
                  "TeleportInFlight > TeleportSameApp: arrives where it left x 1"));
        CHECK(has(handoffs_of(story), "TeleportArrived > TeleportDone: no ghost to delete x 1"));
    }
    SECTION("bounces") {
        story.teleport("A", "B");
        story.receive(story.send("B", "onload", "A"));
        story.add("A", Event::real_gain, cause::bounce, "B");
        story.add("A", Event::callback, "onTeleportFailure");
        CHECK(has(handoffs_of(story), "TeleportInFlight > TeleportBouncing: onload sent back x 1"));
        CHECK(has(handoffs_of(story),
                  "TeleportBackOnSource > TeleportFailed: onTeleportFailure x 1"));
    }
    SECTION("is lost") {
        story.teleport("A", "B");
        story.receive(story.send("B", "onload", "A"));
        story.add("A", Event::discard, "onload", "B");
        story.wait();
        story.violate("", "no real");
        CHECK(has(handoffs_of(story),
                  "TeleportBouncing > TeleportBouncing: onload discarded x 1 (red)"));
        CHECK(has(handoffs_of(story), "red TeleportBouncing"));
    }
}

TEST_CASE("a second real is shown where it arrived, whatever else its packet brought") {
    Story story;
    story.set_up("A", {"B"});
    story.receive(story.send("A", "onload", "B"));
    story.add("B", Event::real_gain, cause::offload, "A");
    story.add("B", Event::ghost_store, "ghostPositionUpdate", "A");
    story.violate("B", "two reals");
    CHECK(has(handoffs_of(story), "StreamingToDest > RealOnDest: source has not let go x 1 (red)"));
    CHECK(has(handoffs_of(story), "red RealOnDest"));
}

TEST_CASE("a script can cancel or replace an offload") {
    Story story;
    story.set_up("A", {"B"});
    story.add("A", Event::offload_queue, "", "B");
    story.add("A", Event::callback, "onLeavingCell");
    Story destroyed = story;
    destroyed.add("A", Event::real_lose, cause::destroy);
    CHECK(has(handoffs_of(destroyed), "LeavingSource > RealDestroyed: destroyed x 1"));
    story.teleport("A", "C");
    CHECK(has(handoffs_of(story), "LeavingSource > TeleportLeaving: script teleports instead x 1"));
}

TEST_CASE("a real that dies with its process is lost, and then restored") {
    Story story;
    story.set_up("A", {"B"});
    SECTION("at home") {
        befall(story, "A", Event::node_crash);
        story.add("B", Event::ghost_delete, "death");
        story.add("B", Event::real_gain, cause::restore);
        CHECK(steps_of(story, Machine::entity) ==
              Lines{"EntityReal > EntityLost: its process ends x 1",
                    "EntityLost > EntityReal: restored x 1"});
        CHECK(steps_of(story, Machine::ghost) ==
              Lines{"GhostCreated > GhostDeleted: given up after a death x 1"});
    }
    SECTION("on its way") {
        story.let_go("A", "B");
        befall(story, "B", Event::node_crash);
        CHECK(has(handoffs_of(story), "GhostOnSource > RealLost: its target ends x 1"));
    }
    SECTION("or is real twice, if its process only stood still and wakes") {
        befall(story, "A", Event::node_pause);
        story.add("B", Event::real_gain, cause::restore);
        befall(story, "A", Event::node_wake);
        CHECK(steps_of(story, Machine::entity) ==
              Lines{"EntityReal > EntityLost: its process stands still x 1",
                    "EntityReal > EntityRealTwice: its old process wakes x 1",
                    "EntityLost > EntityReal: restored x 1"});
    }
}

TEST_CASE("a ghost stores ghostSetReal until ghostSetNextReal has come") {
    Story story;
    story.set_up("A", {"C"});
    const auto slow = story.send("A", "ghostSetNextReal", "C");
    story.receive(story.send("B", "ghostSetReal", "C"));
    story.add("C", Event::ghost_store, "ghostSetReal", "B");
    story.receive(slow);
    story.add("C", Event::ghost_handover, "", "B");
    story.add("C", Event::ghost_play, "ghostSetReal", "B");
    story.add("C", Event::ghost_follow, "", "B");
    CHECK(steps_of(story, Machine::ghost) ==
          Lines{"GhostCreated > GhostMessagesStored: ghostSetReal stored x 1",
                "GhostMessagesStored > GhostInHandover: ghostSetNextReal handled x 1",
                "GhostInHandover > GhostFollowing: ghostSetReal replayed x 1"});
}

TEST_CASE("a sparse log with skewed clocks walks the machines in causal order") {
    Story story;
    story.trace.has_global_clock = false;
    story.add("A", Event::real_gain, cause::create);
    story.add("A", Event::callback, "onLeavingCell");
    story.add("A", Event::receive, "Takeover", "B").id = 1;
    story.add("A", Event::real_lose, cause::offload);
    story.wait();
    story.add("B", Event::real_gain, cause::offload);
    story.add("B", Event::send, "Takeover", "A").id = 1;
    CHECK(handoffs_of(story) == Lines{"RealOnSource > LeavingSource: onLeavingCell x 1",
                                      "LeavingSource > RealOnDest: source has not let go x 1",
                                      "RealOnDest > RealOnDest: source lets go only now x 1"});
    CHECK(has(steps_of(story, Machine::entity), "EntityReal > EntityRealTwice: arrives x 1"));
}

TEST_CASE("a Base gets a cell entity, has it restored, moves and is lost") {
    Story story;
    story.add("base", Event::base_create);
    story.add("base", Event::base_route, "", "A");
    story.add("base", Event::base_reset, reason::restore);
    story.add("base", Event::base_route, "", "B");
    story.wait();
    CHECK(steps_of(story, Machine::base).back() ==
          "BaseWithCell > BaseRestoringCell: CellApp is dead x 1");
    story.receive(story.send("B", "currentCell", "base"));
    story.add("base", Event::base_leave, "", "base2");
    befall(story, "base", Event::node_crash);
    story.add("base2", Event::base_arrive, reason::offload, "base");
    befall(story, "base2", Event::node_crash);
    story.violate("base2", "gone");
    story.trace.violations.back().property = "base-survival";
    CHECK(steps_of(story, Machine::base) ==
          Lines{"BaseWithoutCell > BaseAwaitingCell: createCellEntity x 1",
                "BaseAwaitingCell > BaseWithCell: hears from its real x 1",
                "BaseWithCell > BaseRestoringCell: CellApp is dead x 1",
                "BaseWithCell > BaseInFlight: BaseApp retires x 1",
                "BaseWithCell > BaseLost: its process ends x 1 (red)",
                "BaseRestoringCell > BaseWithCell: hears from its real x 1",
                "BaseInFlight > BaseWithCell: arrives x 1", "red BaseLost"});
}

TEST_CASE("a removed cell waits for each peer, unless that has answered early or is dead") {
    Story story = removal();
    const std::string_view wait = "CellAwaitingAcks > CellAcknowledged: ";
    CHECK(steps_of(story, Machine::cell).back() ==
          "CellRetiring > CellAwaitingAcks: removeCell x 1");
    SECTION("by its ack") {
        story.add("B", Event::cell_ack, "", "A");
        CHECK(steps_of(story, Machine::cell).back() == fmt::format("{}last ack x 1", wait));
    }
    SECTION("by its death") {
        story.add("B", Event::death_notice, "", "A");
        CHECK(steps_of(story, Machine::cell).back() == fmt::format("{}a peer is dead x 1", wait));
    }
}

TEST_CASE("each format tells taken, never taken and undeclared transitions apart without colour") {
    Story story = removal();
    story.add("B", Event::cell_delete);
    story.violate("B", "too soon");
    story.trace.violations.back().property = "cell-deletion";

    const std::string dot = picture_of(story, Format::dot, "cell");
    CHECK_FALSE(contains(line_with(dot, "CellActive -> CellRetiring"), "dashed"));
    CHECK(contains(line_with(dot, "CellAcknowledged -> CellDeleted"), "style=dashed"));
    CHECK(contains(line_with(dot, "CellAcknowledged [label"), "dashed"));
    CHECK(contains(line_with(dot, "CellAwaitingAcks -> CellDeleted"), "NOT DECLARED"));
    CHECK(contains(line_with(dot, "CellDeleted [label"), "here at the violation"));
    CHECK(contains(dot, "3 of 13 transitions taken, and 1 not declared"));

    const std::string mermaid = picture_of(story, Format::mermaid, "Cell");
    CHECK(contains(mermaid, "CellActive -->|\"retireCell x 1\"| CellRetiring"));
    CHECK(contains(mermaid, "CellAcknowledged -.->|\"deleted\"| CellDeleted"));
    CHECK(contains(mermaid, "CellAwaitingAcks ==>|\"NOT DECLARED<br/>deleted x 1\"| CellDeleted"));

    const std::string text = picture_of(story, Format::text, "cell");
    CHECK(contains(line_with(text, "--> CellRetiring"), "retireCell x 1"));
    CHECK(contains(line_with(text, "..> CellDeleted"), "never"));
    CHECK(contains(line_with(text, "==> CellDeleted"), "NOT DECLARED  !! leads to the violation"));
    CHECK(contains(text, "!! cell-deletion is violated: too soon"));
}

TEST_CASE("a region handoff walks its own machine, on both sides, and none of BigWorld's") {
    Story story;
    story.set_up("A", {});
    story.add("A", Event::migration_phase, "PREPARING");
    story.add("A", Event::real_lose, cause::offload, "B");
    story.add("A", Event::migration_phase, "TRANSFERRING");
    story.add("B", Event::migration_phase, "WAITING_ACK");
    story.add("B", Event::real_gain, cause::offload, "A");
    story.add("B", Event::migration_phase, "ACTIVE");
    SECTION("the source rolls back too") {
        story.wait();
        story.add("A", Event::migration_phase, "ROLLBACK");
        story.violate("A", "two owners");
        CHECK(steps_of(story, Machine::region) ==
              Lines{"RegionIdle > RegionPreparing: source freezes x 1",
                    "RegionPreparing > RegionTransferring: snapshot sent x 1",
                    "RegionTransferring > RegionWaitingAck: target has the snapshot x 1",
                    "RegionTransferring > RegionRollback: attempt fails x 1 (red)",
                    "RegionWaitingAck > RegionActive: plays again x 1", "red RegionRollback"});
    }
    SECTION("a region that is shut out no longer counts") {
        story.entity = "";
        story.add("gateway", Event::node_fence, "", "B");
        story.entity = "hero";
        story.add("A", Event::real_gain, cause::restore);
        story.add("B", Event::real_lose, cause::offload, "A");
        CHECK(has(steps_of(story, Machine::entity), "EntityLost > EntityReal: restored x 1"));
    }
    const std::string text = render(story.trace, {.view = View::states}, Format::text).content;
    CHECK(contains(text, "RegionIdle"));
    for (const char* word : {"NOT DECLARED", "Ghost", "Base", "Epoch"}) {
        CHECK_FALSE(contains(text, word));
    }
    CHECK(contains(picture_of(story, Format::text, "ghost"), "No move here"));
}

TEST_CASE("an epoch attempt that is restored after its source resumed is not declared") {
    Story story;
    story.set_up("A", {});
    story.add("A", Event::migration_phase, "PREPARE").id = 2;
    story.add("A", Event::migration_phase, "SERIALIZE").id = 2;
    story.add("A", Event::migration_end, reason::soft_rollback).id = 2;
    story.add("B", Event::migration_phase, "RESTORE").id = 2;
    CHECK(has(steps_of(story, Machine::epoch), "EpochResumed > EpochRestore: target accepts x 1"));
    CHECK(
        contains(picture_of(story, Format::text, "epoch"), "3 of 6 transitions taken, and 1 not"));
}

TEST_CASE("a teleport that nothing announced is KBEngine's") {
    Story story;
    story.set_up("A", {});
    story.add("A", Event::real_lose, cause::teleport, "B").bytes = 100;
    story.add("A", Event::real_gain, cause::bounce, "B");
    story.add("A", Event::real_lose, cause::teleport, "B").bytes = 100;
    story.add("B", Event::real_gain, cause::teleport, "A");
    story.add("A", Event::ghost_delete, "moved");
    CHECK(handoffs_of(story).empty());
    CHECK(steps_of(story, Machine::kbengine) ==
          Lines{"KbeReal > KbeRequested: request sent x 2",
                "KbeRequested > KbeArrived: target accepts x 1",
                "KbeRequested > KbeRefused: source hears no x 1",
                "KbeArrived > KbeDone: source deletes its ghost x 1"});
}

TEST_CASE("one machine can be chosen, and keeps the violation that stands in another") {
    Story story = to_and_fro(1);
    story.violate("A", "a stale ghost");
    const std::string all = render_dot(story.trace, {.view = View::states});
    const std::string base = picture_of(story, Format::dot, "base");
    for (const auto& state : traces::states::all_states()) {
        CAPTURE(state.name);
        const bool is_drawn = state.name != "EntityRealTwice" && !is_rival(state.machine);
        CHECK(contains(all, fmt::format(" {} [label", state.name)) == is_drawn);
        CHECK(contains(base, fmt::format(" {} [label", state.name)) ==
              (state.machine == Machine::base));
    }
    CHECK(contains(base, "a stale ghost"));
    CHECK_THROWS_AS(picture_of(story, Format::dot, "toaster"), InputError);
    CHECK_THROWS_AS(picture_of(story, Format::chrome, "base"), InputError);
}

TEST_CASE("the states view counts what the filters select, and cuts a flood of violations") {
    Story story = to_and_fro(3);
    story.entity = "other";
    story.let_go("C", "D");
    CHECK(has(handoffs_of(story), "StreamingToDest > GhostOnSource: source lets go x 4"));
    CHECK(has(handoffs_of(story, {.entities = {"hero"}}),
              "StreamingToDest > GhostOnSource: source lets go x 3"));
    CHECK(has(handoffs_of(story, {.from = 4ms}), "GhostOnSource > RealOnDest: onload handled x 2"));

    for (int count = 0; count < 100; ++count) {
        story.violate("C", std::string(5000, '#'));
    }
    const auto picture = render(story.trace, {.view = View::states}, Format::mermaid);
    CHECK(contains(picture.cut, "--entity"));
    CHECK(picture.content.size() < traces::mermaid_size_max);
}

TEST_CASE("names stay text in the states of Mermaid and of a terminal") {
    Story story = to_and_fro(1);
    story.trace.title = "end \"a\"#;\n英雄\x1b";
    story.violate("A", "</b>&|");
    const std::string mermaid = picture_of(story, Format::mermaid, "entity");
    CHECK(contains(mermaid, "end #34;a#34;#35;#59;#92;n英雄#92;x1b"));
    CHECK(contains(mermaid, "#60;/b#62;#38;#124;"));
    CHECK(picture_of(story, Format::text, "entity").starts_with("end \"a\"#;\\n英雄\\x1b\n"));
}

TEST_CASE("the manual lists every state, and the tables each transition once") {
    const std::string manual = content_of(GHOSTSIM_SOURCE_DIR "/docs/states.md");
    for (const auto& state : traces::states::all_states()) {
        CAPTURE(state.name);
        CHECK(contains(manual, fmt::format("| `{}` |", state.name)));
    }
    std::set<std::pair<traces::states::State, traces::states::State>> seen;
    for (const auto& [from, to, cause] : traces::states::declared_transitions()) {
        CHECK(info_of(from).machine == info_of(to).machine);
        CHECK(seen.emplace(from, to).second);
    }
}

}  // namespace ghostsim::tests::states
