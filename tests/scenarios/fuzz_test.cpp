#include <algorithm>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

#include <ghostsim/model/bigworld/cluster.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/generator.hpp>
#include <ghostsim/scenarios/run/live_run.hpp>
#include <ghostsim/sim/codec.hpp>
#include <ghostsim/tests/support/catch.hpp>
#include <ghostsim/tests/support/property.hpp>

namespace ghostsim::scenarios {
namespace {

Generator::Run generated(std::uint64_t seed, const Overrides& overrides = {}) {
    return Generator(overrides, std::nullopt).generate(seed);
}

std::uint64_t any_seed() {
    return *rc::gen::noShrink(
        rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
}

/// Where the facts say that the copies are.
struct Hearsay final : FactSink {
    void on(const Fact& fact) override {
        const std::pair copy(fact.entity, fact.node);
        if (fact.event == Event::real_gain) {
            ghosts.erase(copy);
            reals.insert(copy);
        } else if (fact.event == Event::real_lose) {
            reals.erase(copy);
            if (fact.name != cause::destroy) {
                ghosts.insert(copy);
            }
        } else if (fact.event == Event::ghost_create) {
            ghosts.insert(copy);
        } else if (fact.event == Event::ghost_delete) {
            ghosts.erase(copy);
        } else if (fact.event == Event::base_route) {
            routes[copy] = fact.peer;
        } else if (fact.event == Event::base_destroy) {
            routes.erase(copy);
        } else if (fact.event == Event::base_leave) {
            routes[{fact.entity, fact.peer}] = std::exchange(routes[copy], no_node);
        } else if (fact.event == Event::node_crash) {
            const auto is_there = [&](const auto& held) { return held.second == fact.node; };
            std::erase_if(reals, is_there);
            std::erase_if(ghosts, is_there);
            std::erase_if(routes, [&](const auto& route) { return is_there(route.first); });
        }
        if (fact.event == Event::base_route || fact.event == Event::base_arrive) {
            base_hosts.try_emplace(fact.entity, fact.node);
        }
        if (fact.event == Event::base_arrive) {
            base_hosts[fact.entity] = fact.node;
        }
        if (fact.version != no_version && fact.event != Event::call_send &&
            !info_of(fact.event).name.starts_with("property.")) {
            versions[copy] = fact.version;
        }
        follow_clients(fact);
    }

    void follow_clients(const Fact& fact) {
        if (fact.event == Event::view_create || fact.event == Event::view_move) {
            sights[fact.other][fact.entity] = *fact.at;
        } else if (fact.event == Event::input_send) {
            sights[fact.entity][fact.entity] = *fact.at;
        } else if (fact.event == Event::view_leave) {
            sights[fact.other].erase(fact.entity);
        } else if (fact.event == Event::view_reset || fact.event == Event::client_logout) {
            sights.erase(fact.entity);
        }
    }

    std::set<std::pair<EntityId, NodeId>> reals;
    std::set<std::pair<EntityId, NodeId>> ghosts;
    std::map<std::pair<EntityId, NodeId>, std::int64_t> versions;
    std::map<std::pair<EntityId, NodeId>, NodeId> routes;
    std::map<EntityId, NodeId> base_hosts;
    /// Where each player's client has each entity.
    std::map<EntityId, std::map<EntityId, Point>> sights;
};

/// One that is down holds nothing.
const bigworld::CellApp& app_of(const LiveRun& live, NodeId node) {
    static const bigworld::CellApp down;
    const auto* app = dynamic_cast<const bigworld::BigWorldCluster&>(live.cluster())
                          .role_of<bigworld::CellApp>(node);
    return app == nullptr ? down : *app;
}

bool agrees_with_client(const Hearsay& heard, EntityId player, const EntityView& truth) {
    std::map<EntityId, Point> held;
    for (const Sighted& seen : truth.view.value_or(std::vector<Sighted>())) {
        if (seen.at) {
            held[seen.entity] = *seen.at;
        }
    }
    return heard.sights.contains(player) ? heard.sights.at(player) == held : held.empty();
}

/// What the facts have wrong, or nothing.
std::string untruth_in(const Hearsay& heard, const LiveRun& live, const WorldSpec& world) {
    std::size_t copy_count = 0;
    for (const NodeId node : world.apps) {
        for (const auto& [id, entity] : app_of(live, node).entities) {
            ++copy_count;
            if (!(entity.real ? heard.reals : heard.ghosts).contains({id, node}) ||
                heard.versions.at({id, node}) != entity.replica.version) {
                return "a copy of " + world.names.entities[index_of(id)];
            }
        }
    }
    const std::vector<EntityView> views = live.cluster().inspect();
    for (std::size_t index = 0; index < views.size(); ++index) {
        const auto host = heard.base_hosts.find(id_at<EntityId>(index));
        const auto route =
            host == heard.base_hosts.end() ? heard.routes.end() : heard.routes.find(*host);
        if (views[index].base_route != (route == heard.routes.end() ? no_node : route->second)) {
            return "the route of " + world.names.entities[index];
        }
        if (!agrees_with_client(heard, id_at<EntityId>(index), views[index])) {
            return "the view of " + world.names.entities[index];
        }
    }
    return copy_count == heard.reals.size() + heard.ghosts.size() ? "" : "a copy that is gone";
}

/// Counters and event numbers too, which no fact reports.
bool ghosts_equal_reals(const LiveRun& live) {
    const std::vector<EntityView> views = live.cluster().inspect();
    for (std::size_t index = 0; index < views.size(); ++index) {
        const auto copy_on = [&](NodeId node) {
            return sim::serialise(app_of(live, node).entities.at(id_at<EntityId>(index)).replica);
        };
        for (const NodeId ghost : views[index].ghosts) {
            if (copy_on(ghost) != copy_on(views[index].real)) {
                return false;
            }
        }
    }
    return true;
}

sim::Bytes state_of(const Cluster& cluster) {
    sim::Bytes bytes;
    sim::Writer writer(bytes);
    cluster.serialise(writer);
    return bytes;
}

TEST_CASE("whole runs") {
    tests::check_property("repaired passes, and its facts tell the truth after every step", [] {
        const Generator::Run made = generated(any_seed());
        RC_LOG(made.outcome.symptom);
        RC_ASSERT(made.outcome.passed);

        Hearsay heard;
        LiveRun live(made.scenario, made.scenario.world);
        live.observe_with(&heard);
        live.set_up();
        for (std::size_t index = 0; index < made.scenario.steps.size(); ++index) {
            live.take_step(index);
            RC_ASSERT(untruth_in(heard, live, made.scenario.world) == std::string());
        }
        live.finish();
        RC_ASSERT(untruth_in(heard, live, made.scenario.world) == std::string());
        RC_ASSERT(live.cluster().is_down() || ghosts_equal_reals(live));
        RC_ASSERT(live.digest() == made.outcome.digest);
    });
}

TEST_CASE("a generated run, once saved, replays to the same digest") {
    for (std::uint64_t seed = 0; seed < 25; ++seed) {
        auto [scenario, outcome] =
            generated(seed, seed % 2 == 0 ? Overrides{.mutants = {"MUT-1"}} : Overrides{});
        for (const std::size_t index : outcome.unused_steps) {
            scenario.steps[index].is_optional = true;
        }
        const Outcome replayed = run(parse_scenario(format_scenario(scenario), "saved"));
        CAPTURE(seed, replayed.complaint.value_or(""));
        CHECK_FALSE(replayed.complaint);
        CHECK(replayed.digest == outcome.digest);
        CHECK(replayed.symptom == outcome.symptom);
    }
}

TEST_CASE("a copy of a cluster goes on as the original does, and apart from it") {
    const Scenario scenario = generated(3, {.settings = {"placement=automatic"}}).scenario;
    LiveRun live(scenario, scenario.world);
    live.set_up();
    for (std::size_t index = 0; index < scenario.steps.size() / 2; ++index) {
        live.take_step(index);
    }
    Hearsay elsewhere;
    const std::unique_ptr<Cluster> copy = live.cluster().clone();
    copy->report_to(elsewhere);
    const sim::Bytes before = state_of(live.cluster());
    CHECK(state_of(*copy) == before);

    const Time end = copy->simulation().now() + std::chrono::seconds(2);
    while (copy->simulation().step(end)) {
    }
    CHECK(state_of(*copy) != before);
    CHECK(state_of(live.cluster()) == before);
    while (live.cluster().simulation().step(end)) {
    }
    CHECK(state_of(live.cluster()) == state_of(*copy));
    CHECK(live.cluster().simulation().digest() == copy->simulation().digest());
}

/// Recognises QUIRK-1 and QUIRK-2 of docs/protocol/cell.md by their facts.
struct QuirkSpotter final : FactSink {
    void on(const Fact& fact) override {
        const std::tuple source(fact.entity, fact.node, fact.peer);
        if (fact.event == Event::real_lose && fact.name == cause::teleport) {
            teleported.insert(source);
        } else if (fact.event == Event::ghost_store && fact.name == "createGhost") {
            delayed.insert(source);
        } else if (fact.event == Event::discard &&
                   (fact.name == "delGhost" || fact.name == "onload") &&
                   teleported.contains(source)) {
            has_dropped_answer = true;
        } else if (fact.event == Event::discard && delayed.contains(source)) {
            has_dropped_follower = true;
        }
    }

    std::set<std::tuple<EntityId, NodeId, NodeId>> teleported;
    std::set<std::tuple<EntityId, NodeId, NodeId>> delayed;
    bool has_dropped_answer = false;
    bool has_dropped_follower = false;
};

TEST_CASE("generated runs of stock fail by QUIRK-1 and by QUIRK-2, unaided") {
    bool has_quirk_1 = false;
    bool has_quirk_2 = false;
    for (std::uint64_t seed = 0; seed < 1000 && !(has_quirk_1 && has_quirk_2); ++seed) {
        const Generator::Run made = generated(seed, {.profile = "stock"});
        if (made.outcome.passed) {
            continue;
        }
        QuirkSpotter spotter;
        run(made.scenario, {.purpose = Purpose::search, .observer = &spotter});
        has_quirk_1 = has_quirk_1 || spotter.has_dropped_answer;
        has_quirk_2 = has_quirk_2 || (spotter.has_dropped_follower && spotter.teleported.empty());
    }
    CHECK(has_quirk_1);
    CHECK(has_quirk_2);
}

TEST_CASE("generated runs of stock have two reals, and lose an entity to a death, unaided",
          "[.thorough]") {
    bool has_two_reals = false;
    bool has_loss = false;
    // The repairs up to FIX-33 concern no death, and their defects would strike first.
    Overrides stock_deaths;
    for (int repair = 34; repair <= 57; ++repair) {
        stock_deaths.mutants.push_back("FIX-" + std::to_string(repair));
    }
    for (std::uint64_t seed = 0; seed < 2000 && !(has_two_reals && has_loss); ++seed) {
        const Outcome outcome = generated(seed, {.profile = "stock"}).outcome;
        has_two_reals = has_two_reals || outcome.symptom.starts_with("single-real/two-reals");
        has_loss =
            has_loss ||
            (outcome.symptom.starts_with("entity-survival/lost") &&
             generated(seed, stock_deaths).outcome.symptom.starts_with("entity-survival/lost"));
    }
    CHECK(has_two_reals);
    CHECK(has_loss);
}

TEST_CASE("the generator crashes the manager only in a world that has come to rest") {
    // Where a round trip outlasts the lease, rest never comes.
    const bool can_rest = GENERATE(true, false);
    const Generator generator(
        {.settings = {"config.cellAppTimeout=800ms",
                      can_rest ? "network.latency=1ms" : "network.latency=1s"},
         .faults = {"crash"}},
        std::nullopt);
    int attempts = 0;
    for (std::uint64_t seed = 0; seed < 300 && attempts < 3; ++seed) {
        const auto [scenario, outcome] = generator.generate({Manner::uniform, seed});
        const std::vector<Step>& steps = scenario.steps;
        const auto crashes_manager = [&](std::size_t index) {
            const auto* action =
                index < steps.size() ? std::get_if<Action>(&steps[index].what) : nullptr;
            const auto* crash = std::get_if<action::Crash>(action);
            return crash != nullptr && scenario.world.names.of(crash->node) == "cellappmgr";
        };
        for (std::size_t index = 1; index < steps.size(); ++index) {
            if (std::holds_alternative<step::Settle>(steps[index].what) &&
                std::holds_alternative<step::Release>(steps[index - 1].what)) {
                const bool has_rested = !contains(outcome.unused_steps, index);
                CHECK(crashes_manager(index + 1) == has_rested);
                attempts += has_rested == can_rest ? 1 : 0;
            }
        }
    }
    CHECK(attempts >= 3);
}

TEST_CASE("generated runs vary, but for what is given") {
    std::set<std::size_t> app_counts;
    std::set<std::size_t> space_counts;
    const Generator pinned(
        {.settings = {"network.drop=0.03", "config.ghostDistance=77", "placement=manual"}},
        std::nullopt);
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        const Scenario scenario = pinned.generate(seed).scenario;
        app_counts.insert(scenario.world.apps.size());
        space_counts.insert(scenario.world.spaces.size());
        CHECK(scenario.network.quality.drop == sim::percent(3));
        CHECK(scenario.world.config.at("cellApp/ghostDistance") == 77 * metre);
        CHECK(scenario.world.placement == Placement::manual);
    }
    CHECK(app_counts.size() >= 4);
    CHECK(space_counts.size() == 3);

    const Scenario model =
        load_scenario(GHOSTSIM_SOURCE_DIR "/scenarios/library/basics/border_crossing.json");
    const Scenario varied = Generator({}, model).generate(1).scenario;
    CHECK(varied.world.config == model.world.config);
    CHECK(varied.world.spaces.front().cells == model.world.spaces.front().cells);
    CHECK(varied.world.names.entities != model.world.names.entities);
    CHECK_THROWS_AS(Generator({.settings = {"steps=[]"}}, std::nullopt), InputError);
}

}  // namespace
}  // namespace ghostsim::scenarios
