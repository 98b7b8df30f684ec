#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include <ghostsim/scenarios/fuzz/random_cast.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {
namespace {

/// After the three that every entity has. Together they cover the eight domains.
void add_properties(EntitySpec& entity, Dice& dice) {
    std::vector<PropertySpec>& properties = entity.properties;
    properties.insert(properties.end(), {{"purse", "0", Domain::base},
                                         {"quest", "0", Domain::own_client},
                                         {"rank", "0", Domain::cell_public_and_own},
                                         {"skin", "0", Domain::other_clients},
                                         {"title", "0", Domain::base_and_client}});
    std::erase_if(properties, [&](const PropertySpec& property) {
        return is_on_base(property.domain) && !entity.has_base;
    });
    for (PropertySpec& property : properties) {
        property.is_persistent = entity.has_base && dice.chance(50);
        if (is_seen_by_other_clients(property.domain)) {
            property.broadcast = {dice.pick(std::array{0, 0, 0, 15, 60}) * metre, dice.chance(20)};
        }
    }
}

void add_players(WorldSpec& world, Dice& dice) {
    for (std::size_t index = 0; index < world.entities.size(); ++index) {
        EntitySpec& entity = world.entities[index];
        // Either the entity in focus sees, or it is seen.
        const bool is_needed = index == 1 && !world.entities.front().has_client();
        if (is_needed || (index < 4 && dice.chance(index == 0 ? 60 : 35))) {
            entity.has_base = true;
            entity.client = dice.chance(90) ? ClientStart::online : ClientStart::offline;
        } else {
            entity.is_server_only = dice.chance(5);
        }
        if (index > 0 && dice.chance(60)) {
            entity.space = world.entities.front().space;
            entity.at = point_near(world.entities.front().at, dice);
        }
        entity.methods = {
            {"cheat", Exposure::none},
            {"poke", Exposure::own_client},
            {"wave", Exposure::all_clients, {dice.chance(30) ? 30 * metre : 0, dice.chance(30)}}};
    }
}

void add_vehicle(WorldSpec& world, Dice& dice) {
    const std::size_t mount = dice.below(2);
    EntitySpec& vehicle = world.entities[mount];
    vehicle.is_vehicle = true;
    if (dice.chance(60)) {
        EntitySpec& rider = world.entities[1 - mount];
        rider.rides = id_at<EntityId>(mount);
        rider.space = vehicle.space;
        rider.at = vehicle.at;
    }
}

void add_client_nodes(WorldSpec& world) {
    const std::vector<std::string> old_nodes = world.names.nodes;
    std::vector<std::string>& nodes = world.names.nodes;
    for (std::size_t index = 0; index < world.entities.size(); ++index) {
        if (world.entities[index].has_client()) {
            nodes.push_back(client_name_of(world.names.entities[index]));
        }
    }
    std::ranges::sort(nodes);
    renumber_apps(world, old_nodes);
}

}  // namespace

Cast random_cast(Dice& dice) {
    if (!dice.chance(dice.manner() == Manner::prioritised ? 15 : 60)) {
        return {};
    }
    return {.has_players = dice.chance(75),
            .has_storage = dice.chance(35),
            .has_vehicles = dice.chance(25)};
}

void add_random_options(Config& config, const Cast& cast, Dice& dice) {
    constexpr std::int64_t ms = 1000;
    if (cast.has_players) {
        vary_option(config, dice, 20, "baseApp/bitsPerSecondToClient", {4000});
        vary_option(config, dice, 10, "baseApp/inactivityTimeout", {1000 * ms});
        vary_option(config, dice, 5, "baseApp/clientOverflowLimit", {3});
    }
    if (cast.has_storage) {
        vary_option(config, dice, 40, "baseApp/archivePeriod", {500 * ms, 2000 * ms});
        vary_option(config, dice, 50, "dbApp/writeTime", {0, 300 * ms});
    }
}

void add_cast(WorldSpec& world, const Cast& cast, Dice& dice) {
    if (cast.has_players) {
        add_players(world, dice);
        add_client_nodes(world);
    }
    if (cast.has_vehicles) {
        add_vehicle(world, dice);
    }
    for (EntitySpec& entity : world.entities) {
        if (cast.has_players || cast.has_storage) {
            add_properties(entity, dice);
        }
    }
}

}  // namespace ghostsim::scenarios
