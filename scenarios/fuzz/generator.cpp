#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/coverage.hpp>
#include <ghostsim/scenarios/fuzz/generator.hpp>
#include <ghostsim/scenarios/fuzz/plain_world.hpp>
#include <ghostsim/scenarios/fuzz/random_cast.hpp>
#include <ghostsim/scenarios/fuzz/random_cluster.hpp>
#include <ghostsim/scenarios/fuzz/random_steps.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr auto generated_keys =
    std::to_array<std::string_view>({"types", "entities", "crowd", "steps", "expect", "seed"});

/// The same links by name, as far as these nodes have them.
std::vector<sim::LinkOverride> overrides_among(const Names& names, const Scenario& given) {
    const auto translate = [&](sim::NodeSet& set) {
        for (const NodeId node : std::exchange(set.nodes, {})) {
            if (const NodeId same = node_named(given.world.names.of(node), names);
                same != no_node) {
                set.nodes.push_back(same);
            }
        }
        return set.is_everyone || !set.nodes.empty();
    };
    std::vector<sim::LinkOverride> overrides;
    for (sim::LinkOverride link : given.network.overrides) {
        if (translate(link.links.from) && translate(link.links.to)) {
            overrides.push_back(std::move(link));
        }
    }
    return overrides;
}

bool is_coherent(const Config& config, const Protocol& protocol) {
    try {
        protocol.check_config(config);
        return true;
    } catch (const InputError&) {
        return false;
    }
}

/// The given options, and those of the generated ones that go with them.
Config coherent_part(const Config& generated, Config given, const Protocol& protocol) {
    for (const auto& [name, value] : generated) {
        if (given.emplace(name, value).second && !is_coherent(given, protocol)) {
            given.erase(name);
        }
    }
    return given;
}

}  // namespace

Generator::Generator(const Overrides& overrides, const std::optional<Scenario>& model)
    : given_(model ? *model : parse_scenario("{}", "the generated scenarios", overrides)),
      has_model_(model.has_value()),
      allowed_faults_(overrides.faults) {
    if (overrides.faults.empty() && !protocol().survives_crashes) {
        allowed_faults_.set(FaultKind::crash, false);
    }
    for (const std::string& setting : overrides.settings) {
        const std::string_view key =
            std::string_view(setting).substr(0, setting.find_first_of(".[="));
        if (contains(generated_keys, key)) {
            throw InputError(
                fmt::format("--set {}: fuzz chooses \"{}\" anew for each run", setting, key));
        }
        set_paths_.push_back(setting.substr(0, setting.find_first_of("[=")));
    }
}

Generator::Run Generator::generate(const Recipe& recipe, Coverage* coverage) const {
    Dice dice(recipe.seed, recipe.manner);
    Scenario scenario{.protocol = given_.protocol,
                      .profile = given_.profile,
                      .mutants = given_.mutants,
                      .seed = dice.next() >> 32U};
    WorldSpec& world = scenario.world;
    if (given_.world.spaces.empty()) {
        add_random_geometry(world, protocol(), dice);
    } else {
        world.names = {.nodes = given_.world.names.nodes, .spaces = given_.world.names.spaces};
        world.apps = given_.world.apps;
        world.base_app_count = given_.world.base_app_count;
        world.spaces = given_.world.spaces;
        std::erase_if(world.names.nodes,
                      [](const std::string& name) { return name.starts_with(client_prefix); });
        renumber_apps(world, given_.world.names.nodes);
    }
    const FaultKinds faults =
        protocol().steps.empty() ? populate(world, dice) : populate_plainly(world, dice);
    if (faults.has(FaultKind::network)) {
        set_random_network(scenario, dice);
    }
    apply_settings(scenario);
    if (coverage != nullptr) {
        coverage->begin(world);
    }
    Outcome outcome = take_random_steps(scenario, dice, faults, recipe.forks, coverage);
    return {std::move(scenario), std::move(outcome)};
}

FaultKinds Generator::populate(WorldSpec& world, Dice& dice) const {
    Cast cast = random_cast(dice);
    const FaultKinds faults = random_fault_kinds(allowed_faults_, dice);
    if (given_.world.spaces.empty()) {
        add_base_apps(world, is_set("base_apps") ? given_.world.base_app_count
                                                 : random_base_app_count(faults, dice));
    }
    cast.has_storage = cast.has_storage || (world.base_app_count > 1 && dice.chance(35));
    if (!has_model_) {
        world.config = random_config(dice);
        add_random_options(world.config, cast, dice);
        add_cluster_options(world, faults, dice);
    }
    world.placement =
        dice.chance(dice.manner() == Manner::prioritised && !cast.has_players ? 75 : 45)
            ? Placement::manual
            : Placement::automatic;
    add_random_entities(world, cast.has_players || cast.has_vehicles ? 2 : 1, dice);
    add_cast(world, cast, dice);
    for (EntitySpec& entity : world.entities) {
        if (world.base_app_count > 1 && entity.has_base) {
            entity.base_app = static_cast<std::uint8_t>(dice.below(world.base_app_count));
        }
    }
    return faults;
}

FaultKinds Generator::populate_plainly(WorldSpec& world, Dice& dice) const {
    if (!has_model_) {
        world.config = trial_config(protocol(), dice);
    }
    world.placement = dice.chance(45) ? Placement::manual : Placement::automatic;
    // A teleport needs another entity to go to, and a chain of them several.
    add_random_entities(world, dice.between(2, 4), dice);
    add_plain_cast(world, protocol(), dice);
    return random_fault_kinds(allowed_faults_, dice);
}

bool Generator::is_set(std::string_view path) const {
    return contains(set_paths_, path) || contains(set_paths_, path.substr(0, path.find('.')));
}

void Generator::apply_settings(Scenario& scenario) const {
    Config& config = scenario.world.config;
    for (const auto& [name, value] : given_.world.config) {
        config[name] = value;
        // A radius that was checked against the default ghostDistance may not fit another.
        if (name.ends_with("loadRadius")) {
            for (const char* radius : {"client/loadRadius", "client/unloadRadius"}) {
                if (!given_.world.config.contains(radius)) {
                    config.erase(radius);
                }
            }
        }
        if (name.ends_with("AoIRadius") && !given_.world.config.contains("cellApp/ghostDistance")) {
            config.erase("cellApp/ghostDistance");
        }
    }
    if (!given_.world.config.empty() && !is_coherent(config, protocol())) {
        config = coherent_part(config, given_.world.config, protocol());
    }
    if (is_set("placement")) {
        scenario.world.placement = given_.world.placement;
    }
    if (is_set("network.level")) {
        scenario.level = given_.level;
    }
    const auto pin = [&]<class Field>(std::string_view path, Field sim::LinkQuality::* field) {
        if (is_set(path)) {
            scenario.network.quality.*field = given_.network.quality.*field;
            for (sim::LinkOverride& link : scenario.network.overrides) {
                link.quality.*field = given_.network.quality.*field;
            }
        }
    };
    pin("network.latency", &sim::LinkQuality::latency_min);
    pin("network.latency", &sim::LinkQuality::latency_max);
    pin("network.drop", &sim::LinkQuality::drop);
    pin("network.duplicate", &sim::LinkQuality::duplicate);
    pin("network.reorder", &sim::LinkQuality::reorder);
    if (is_set("network.links") && !given_.world.spaces.empty()) {
        scenario.network.overrides = overrides_among(scenario.world.names, given_);
    }
}

}  // namespace ghostsim::scenarios
