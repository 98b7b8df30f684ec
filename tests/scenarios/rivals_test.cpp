#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <ghostsim/scenarios/fuzz/generator.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/run/live_run.hpp>
#include <ghostsim/tests/scenarios/bundled.hpp>

namespace ghostsim::scenarios {
namespace {

std::string any_rival() {
    return GENERATE(as<std::string>{}, "kbengine", "epoch", "handoff");
}

/// Where the facts say that the reals and routes are.
struct Sayings final : FactSink {
    void on(const Fact& fact) override {
        if (fact.event == Event::real_gain) {
            reals.emplace(fact.entity, fact.node);
        } else if (fact.event == Event::real_lose) {
            reals.erase({fact.entity, fact.node});
        } else if (fact.event == Event::base_route) {
            routes[fact.entity] = fact.peer;
        } else if (fact.event == Event::node_crash || fact.event == Event::node_fence) {
            gone.insert(fact.event == Event::node_crash ? fact.node : fact.peer);
        }
        if (fact.event == Event::real_gain || fact.event == Event::update) {
            places[{fact.entity, fact.node}] = fact.at;
        }
    }

    [[nodiscard]] bool agree_with(EntityId id, const EntityView& truth) const {
        std::vector<NodeId> hosts;
        for (const auto& [entity, node] : reals) {
            if (entity == id && !gone.contains(node)) {
                hosts.push_back(node);
            }
        }
        const bool has_route = !routes.contains(id) || routes.at(id) == truth.base_route;
        return has_route && (truth.real == no_node ? hosts.empty()
                                                   : hosts == std::vector{truth.real} &&
                                                         places.at({id, truth.real}) == truth.at);
    }

    std::set<std::pair<EntityId, NodeId>> reals;
    std::map<std::pair<EntityId, NodeId>, std::optional<Point>> places;
    std::map<EntityId, NodeId> routes;
    std::set<NodeId> gone;
};

TEST_CASE("a rival's facts tell the truth after every step, and its runs replay from a file") {
    const Generator generator({.protocol = any_rival()}, std::nullopt);
    for (std::uint64_t seed = 0; seed < 30; ++seed) {
        const auto [scenario, outcome] = generator.generate(seed);
        CAPTURE(scenario.protocol->name, seed, outcome.symptom);
        REQUIRE(outcome.passed);
        const Scenario loaded = parse_scenario(format_scenario(scenario), "generated");
        CHECK(run(loaded, {.purpose = Purpose::search}).digest == outcome.digest);

        Sayings sayings;
        LiveRun live(scenario, scenario.world);
        live.observe_with(&sayings);
        live.set_up();
        bool is_truthful = true;
        for (std::size_t step = 0; step < scenario.steps.size(); ++step) {
            live.take_step(step);
            const std::vector<EntityView> views = live.cluster().inspect();
            for (std::size_t index = 0; index < views.size(); ++index) {
                is_truthful =
                    is_truthful && sayings.agree_with(id_at<EntityId>(index), views[index]);
            }
        }
        CHECK(is_truthful);
    }
}

TEST_CASE("plain runs find the two owners of a rollback, and a Base bound to the wrong cell") {
    const auto [protocol, symptom] = GENERATE(table<std::string, std::string>(
        {{"handoff", "single-real/two-reals"}, {"kbengine", "base-route/stale-route"}}));
    const Generator generator({.protocol = protocol, .profile = "stock"}, std::nullopt);
    std::uint64_t seed = 0;
    while (seed < 3000 && !generator.generate(seed).outcome.symptom.starts_with(symptom)) {
        ++seed;
    }
    CAPTURE(protocol);
    CHECK(seed < 3000);
}

TEST_CASE("a protocol's steps, options to try and nodes are spelled as the format has them") {
    for (const Protocol* protocol : all_protocols()) {
        CAPTURE(protocol->name);
        CHECK(std::ranges::is_sorted(protocol->built_in_nodes));
        for (const std::string_view step : protocol->steps) {
            CHECK(std::ranges::count(all_steps(), step, &StepInfo::name) == 1);
        }
        for (const Trial& trial : protocol->trials) {
            CHECK(std::ranges::count(protocol->options, trial.option, &OptionInfo::name) == 1);
        }
    }
}

TEST_CASE("an action knows the name that a scenario gives it") {
    const Scenario scenario = load_scenario(std::filesystem::path(GHOSTSIM_SOURCE_DIR) /
                                            "tests/scenarios/every_key.json");
    for (const Step& step : scenario.steps) {
        if (const auto* action = std::get_if<Action>(&step.what)) {
            CHECK(tests::contains(format_step(step, scenario),
                                  "{\"" + std::string(step_name_of(*action)) + "\":"));
        }
    }
}

}  // namespace
}  // namespace ghostsim::scenarios
