#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/plain_world.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {

bool has_step(const Protocol& protocol, std::string_view name) {
    return contains(protocol.steps, name);
}

Config trial_config(const Protocol& protocol, Dice& dice) {
    Config config;
    for (const Trial& trial : protocol.trials) {
        if (dice.chance(trial.percent)) {
            config.emplace(trial.option, dice.pick(trial.values));
        }
    }
    return config;
}

void add_plain_cast(WorldSpec& world, const Protocol& protocol, Dice& dice) {
    const std::vector<std::string> old_nodes = world.names.nodes;
    const bool has_players = has_step(protocol, "login") && dice.includes(60);
    const bool has_assets = has_step(protocol, "give") && dice.includes(50);
    for (std::size_t index = 0; index < world.entities.size(); ++index) {
        EntitySpec& entity = world.entities[index];
        entity.appeal_radius = 0;
        entity.offloads = 0;
        entity.is_volatile = true;
        entity.assets = has_assets ? dice.pick(std::array{1, 3, 100}) : 0;
        for (PropertySpec& property : entity.properties) {
            property.is_persistent = has_step(protocol, "save") && dice.chance(60);
        }
        if (has_players && index < 3 && dice.chance(index == 0 ? 90 : 35)) {
            entity.has_base = true;
            entity.client = ClientStart::online;
            insert_sorted(world.names.nodes, client_name_of(world.names.entities[index]));
        }
    }
    if (world.entities.size() > 1 && has_step(protocol, "board") && dice.includes(15)) {
        EntitySpec& rider = world.entities.front();
        EntitySpec& mount = world.entities.back();
        mount.is_vehicle = true;
        rider.rides = id_at<EntityId>(world.entities.size() - 1);
        rider.space = mount.space;
        rider.at = mount.at;
    }
    renumber_apps(world, old_nodes);
}

}  // namespace ghostsim::scenarios
