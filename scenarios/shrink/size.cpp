#include <algorithm>
#include <array>

#include <ghostsim/model/overloaded.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>

namespace ghostsim::scenarios {
namespace {

std::size_t count_actions(const Action& action, const WorldSpec& world) {
    std::size_t count = 1;
    if (const ScriptId script = shrinking::script_of(action); script != no_script) {
        for (const Action& inner : world.scripts[index_of(script)]) {
            count += count_actions(inner, world);
        }
    }
    return count;
}

std::size_t count_chances(const sim::LinkQuality& quality) {
    return std::ranges::count(
        std::array{quality.latency_min != quality.latency_max, quality.drop != sim::Chance{},
                   quality.duplicate != sim::Chance{}, quality.reorder != sim::Chance{}},
        true);
}

std::size_t count_chances(const sim::NetworkConditions& network) {
    std::size_t count = count_chances(network.quality);
    for (const sim::LinkOverride& link : network.overrides) {
        count += 1 + count_chances(link.quality);
    }
    return count;
}

std::size_t fragility_of(const Step& step) {
    const Overloaded weigh{
        [](const step::Settle&) { return 0; },
        [](const Action&) { return 0; },
        [](const step::Deliver& deliver) { return deliver.count ? 2 : 1; },
        [](const step::Wait&) { return 3; },
        [](const step::Fire&) { return 4; },
        [](const sim::PacketFault& fault) {
            const bool is_counted = fault.count > 1 && fault.count != sim::PacketFault::all;
            return (fault.messages == 0 ? 5 : 2) + (is_counted ? 1 : 0) +
                   (fault.kind == sim::PacketFault::Kind::delay ? 2 : 0);
        },
        [](const sim::Partition& partition) { return partition.flapping ? 8 : 4; },
        [](const auto&) { return 1; },
    };
    return std::visit(weigh, step.what) + (step.is_optional ? 4 : 0);
}

std::size_t count_links(const Step& step, std::size_t node_count) {
    const auto count = [&](const sim::NodeSet& set) {
        return set.is_everyone ? node_count : set.nodes.size();
    };
    const sim::LinkSet* links = shrinking::links_of(step);
    return links == nullptr ? 0 : count(links->from) * count(links->to);
}

}  // namespace

std::size_t count_actions(const Scenario& scenario) {
    std::size_t count = 0;
    for (const Step& step : scenario.steps) {
        if (const auto* action = std::get_if<Action>(&step.what)) {
            count += count_actions(*action, scenario.world);
        }
    }
    return count;
}

bool has_fixed_network(const Scenario& scenario) {
    return count_chances(scenario.network) == 0;
}

namespace shrinking {

bool is_forced(const Step& step, const Scenario& scenario) {
    return scenario.world.placement == Placement::automatic &&
           (action_in<action::Offload>(step) != nullptr ||
            action_in<action::Ghost>(step) != nullptr ||
            action_in<action::Unghost>(step) != nullptr);
}

Size size_of(const Scenario& scenario, std::string_view text) {
    const WorldSpec& world = scenario.world;
    Size size{.chances = count_chances(scenario.network),
              .actions = count_actions(scenario),
              .parts = scenario.steps.size() + world.entities.size() + world.apps.size() +
                       world.base_app_count - 1,
              .time = scenario.network.quality.latency_max,
              .letters = text.size()};
    for (const SpaceSpec& space : world.spaces) {
        size.parts += 1 + space.cells.size();
    }
    for (const Crowd& crowd : scenario.crowds) {
        size.wanderers += 1 + crowd.count;
    }
    for (const EntitySpec& entity : world.entities) {
        size.wanderers += entity.wander_speed != 0 ? 1 : 0;
    }
    for (const Step& step : scenario.steps) {
        size.forced_steps += is_forced(step, scenario) ? 1 : 0;
        size.fragility += fragility_of(step);
        size.links += count_links(step, world.names.nodes.size());
        if (const auto* wait = std::get_if<step::Wait>(&step.what)) {
            size.time += wait->duration;
        } else if (const auto* fault = std::get_if<sim::PacketFault>(&step.what)) {
            size.time += fault->delay;
        }
    }
    size.digits =
        std::ranges::count_if(text, [](char letter) { return letter >= '1' && letter <= '9'; });
    return size;
}

}  // namespace shrinking
}  // namespace ghostsim::scenarios
