#include <algorithm>
#include <array>

#include <fmt/core.h>

#include <ghostsim/model/bigworld/settings.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::bigworld {
namespace {

using enum OptionKind;

constexpr std::int64_t second = 1'000'000;
constexpr std::int64_t whole = 1'000'000;
constexpr Distance far = 1'000'000 * metre;

// clang-format off
constexpr OptionInfo tick_rate{"gameUpdateHertz", count, 10, 1, 1000, "Ticks per second"};
constexpr OptionInfo flush_rate{"cellApp/ghostUpdateHertz", count, 50, 1, 1000, "How often channels between CellApps are flushed"};
constexpr OptionInfo ghost_range{"cellApp/ghostDistance", distance, 500 * metre, 0, far, "How near to a cell an entity gets a ghost there"};
constexpr OptionInfo aoi_max{"cellApp/maxAoIRadius", distance, 500 * metre, 0, far, "Only checked: at most ghostDistance"};
constexpr OptionInfo aoi_default{"cellApp/defaultAoIRadius", distance, 500 * metre, 0, far, "Only checked: at most maxAoIRadius"};
constexpr OptionInfo pass_time{"cellApp/checkOffloadsPeriod", duration, second / 10, 0, 60 * second, "Time between ghost and offload passes; at least one tick"};
constexpr OptionInfo lifespan{"cellApp/minGhostLifespan", duration, 5 * second, 0, 60 * second, "How long a pass leaves a new ghost alone"};
constexpr OptionInfo deletions{"cellApp/maxGhostsToDelete", count, 100, 0, 1'000'000, "A pass deletes one more ghost than this at most"};
constexpr OptionInfo backup_time{"cellApp/backupPeriod", duration, 10 * second, 0, 3600 * second, "Time between a real's backups to its Base; 0 is never", true};
constexpr OptionInfo reserved{"cellApp/reservedTickFraction", fraction, whole / 20, 0, whole, "Creations this close to the next tick are deferred"};
constexpr OptionInfo controllers{"cellApp/absoluteMaxControllers", count, 50, 1, 10'000, "Most timers and controllers on one entity"};
constexpr OptionInfo overflow{"cellApp/sendWindowCallbackThreshold", fraction, whole / 2, 0, whole, "Share of the Base channel's window that causes onWindowOverflow"};
constexpr OptionInfo offloading{"cellApp/shouldOffload", flag, 1, 0, 1, "Whether passes offload; they keep ghosts either way"};
constexpr OptionInfo others{"cellApp/treatAllOtherEntitiesAsGhosts", flag, 1, 0, 1, "Whether a script sees other local reals as ghosts"};
constexpr OptionInfo decorators{"cellApp/enforceGhostDecorators", flag, 1, 0, 1, "Whether only callbacks meant for ghosts run on one"};
constexpr OptionInfo balance_time{"cellAppMgr/loadBalancePeriod", duration, second, second / 100, 60 * second, "Time between the manager's rounds of geometry and cell removal"};
// clang-format on

constexpr std::array options{tick_rate,   flush_rate, ghost_range, aoi_max,
                             aoi_default, pass_time,  lifespan,    deletions,
                             backup_time, reserved,   controllers, overflow,
                             offloading,  others,     decorators,  balance_time};

std::int64_t value_of(const OptionInfo& option, const Config& config) {
    const auto found = config.find(option.name);
    return found == config.end() ? option.fallback : found->second;
}

NodeId node_named(std::string_view name, const Names& names) {
    const auto found = std::ranges::find(names.nodes, name);
    sim::expect(found != names.nodes.end(), "the world has the built-in nodes");
    return id_at<NodeId>(found - names.nodes.begin());
}

/// An unset radius is capped at the limit; a set one must respect it.
Distance radius_within(const OptionInfo& radius, const OptionInfo& limit_option, Distance limit,
                       const Config& config) {
    const Distance value = value_of(radius, config);
    if (value > limit && config.contains(radius.name)) {
        throw InputError(fmt::format(
            "{} is {} m, but the engine only starts if it is at most {}, {} m", radius.name,
            format_metres(value), limit_option.name, format_metres(limit)));
    }
    return std::min(value, limit);
}

}  // namespace

Settings::Settings(const ClusterSetup& setup)
    : world(setup.world),
      switched_off(setup.switched_off),
      level(setup.level),
      base_app(node_named(base_app_name, world->names)),
      manager(node_named(manager_name, world->names)),
      tick(second / value_of(tick_rate, world->config)),
      flush_period(second / value_of(flush_rate, world->config)),
      reserved_tick_time(tick * value_of(reserved, world->config) / whole),
      balance_period(value_of(balance_time, world->config)),
      ghost_distance(value_of(ghost_range, world->config)),
      pass_period(std::max<Tick>(1, ticks_in(Duration{value_of(pass_time, world->config)}))),
      ghost_lifespan_min(ticks_in(Duration{value_of(lifespan, world->config)})),
      backup_period(ticks_in(Duration{value_of(backup_time, world->config)})),
      ghost_deletions_max(value_of(deletions, world->config)),
      controllers_max(value_of(controllers, world->config)),
      window_overflow_threshold(base_channel_window * value_of(overflow, world->config) / whole),
      should_offload(value_of(offloading, world->config) != 0),
      treats_others_as_ghosts(value_of(others, world->config) != 0),
      enforces_ghost_decorators(value_of(decorators, world->config) != 0) {
    setter_names.reserve(world->entities.size());
    for (const EntitySpec& entity : world->entities) {
        std::vector<std::string>& names = setter_names.emplace_back();
        for (const PropertySpec& property : entity.properties) {
            names.push_back("set_" + property.name);
        }
    }
}

std::span<const OptionInfo> all_options() {
    return options;
}

void check_config(const Config& config) {
    const Distance most =
        radius_within(aoi_max, ghost_range, value_of(ghost_range, config), config);
    radius_within(aoi_default, aoi_max, most, config);
}

}  // namespace ghostsim::bigworld
