#include <algorithm>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/scenarios/crowds.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr std::uint64_t crowd_stream = 0x63726f7764;

}  // namespace

std::vector<std::string> walker_names(std::span<const std::string> listed, std::size_t count) {
    std::vector<std::string> names;
    for (std::size_t number = 1; names.size() < count; ++number) {
        if (std::string name = fmt::format("walker{}", number);
            !std::ranges::binary_search(listed, name)) {
            names.push_back(std::move(name));
        }
    }
    return names;
}

WorldSpec populated_world(const Scenario& scenario) {
    WorldSpec world = scenario.world;
    sim::Random random(scenario.seed, crowd_stream);
    for (const Crowd& crowd : scenario.crowds) {
        const Rect bounds = bounds_of(world.spaces[index_of(crowd.space)].cells);
        for (std::uint32_t index = 0; index < crowd.count; ++index) {
            EntitySpec& walker = world.entities.emplace_back(crowd.kind);
            walker.space = crowd.space;
            walker.at = {random.between(bounds.low.x, bounds.high.x - 1),
                         random.between(bounds.low.z, bounds.high.z - 1)};
            walker.base_app = static_cast<std::uint8_t>(index % world.base_app_count);
            walker.wander_speed = crowd.speed;
            walker.client = index < crowd.clients ? ClientStart::online : ClientStart::none;
        }
    }
    std::vector<std::string>& names = world.names.entities;
    const std::vector<std::string> added =
        walker_names(names, world.entities.size() - names.size());
    names.insert(names.end(), added.begin(), added.end());
    return world;
}

}  // namespace ghostsim::scenarios
