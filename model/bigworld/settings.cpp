#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <ghostsim/model/bigworld/settings.hpp>
#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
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
constexpr OptionInfo aoi_max{"cellApp/maxAoIRadius", distance, 500 * metre, 0, far, "The most that a script may set a Witness's radius to; at most ghostDistance"};
constexpr OptionInfo aoi_default{"cellApp/defaultAoIRadius", distance, 500 * metre, 0, far, "Half the side of the square that a new Witness sees; at most maxAoIRadius"};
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
constexpr OptionInfo bandwidth{"baseApp/bitsPerSecondToClient", count, 20'000, 1, 1'000'000'000, "What a Witness may send; never less than 64 bytes a tick"};
constexpr OptionInfo inactivity{"baseApp/inactivityTimeout", duration, 30 * second, second, 3600 * second, "Silence after which a Proxy loses its client"};
constexpr OptionInfo backlog{"baseApp/clientOverflowLimit", count, 1000, 1, 1'000'000, "Unacknowledged packets above which a Proxy drops its client"};
constexpr OptionInfo archive_time{"baseApp/archivePeriod", duration, 100 * second, 0, 3600 * second, "Time in which every Base with a database id is saved once; 0 is never"};
constexpr OptionInfo write_span{"dbApp/writeTime", duration, second / 20, 0, 10 * second, "The longest that a read or write takes; a tenth of it is the shortest"};
constexpr OptionInfo cell_silence{"cellAppMgr/cellAppTimeout", duration, 3 * second, 0, 3600 * second, "Silence after which a CellApp is declared dead; 0 is never"};
constexpr OptionInfo base_silence{"baseAppMgr/baseAppTimeout", duration, 5 * second, 0, 3600 * second, "Silence after which one of several BaseApps is declared dead; 0 is never"};
constexpr OptionInfo base_backup_time{"baseApp/backupPeriod", duration, 10 * second, 0, 3600 * second, "Time in which every Base is backed up once, or offloaded; 0 is never, and at once", true};
constexpr OptionInfo fatal_base_death{"baseAppMgr/shutDownServerOnBaseAppDeath", flag, 0, 0, 1, "Whether any BaseApp's death starts a controlled shutdown"};
constexpr OptionInfo drift_bound{"maxClockDrift", fraction, whole / 20, 0, whole / 2, "How fast or slow a lease assumes that any clock may run"};
constexpr OptionInfo stop_delay{"shuttingDownDelay", duration, second, 0, 60 * second, "Time from the start of a controlled shutdown to the last tick"};
constexpr OptionInfo fatal_death{"cellAppMgr/shutDownServerOnCellAppDeath", flag, 0, 0, 1, "Whether any CellApp's death starts a controlled shutdown"};
constexpr OptionInfo empty_spaces{"cellApp/shutDownEmptySpaces", flag, 0, 0, 1, "Whether a space shuts down once its sole cell is empty"};
constexpr OptionInfo balancing{"cellAppMgr/shouldLoadBalance", flag, 0, 0, 1, "Whether load moves the borders"};
constexpr OptionInfo meta_balancing{"cellAppMgr/shouldMetaLoadBalance", flag, 0, 0, 1, "Whether load adds and retires cells"};
constexpr OptionInfo meta_time{"cellAppMgr/metaLoadBalancePeriod", duration, 3 * second, second / 100, 600 * second, "Time between the rounds that add and retire cells"};
constexpr OptionInfo real_load{"cellApp/loadPerReal", fraction, whole / 1000, 0, whole, "The share of a CellApp's time that one real takes"};
constexpr OptionInfo ghost_load{"cellApp/loadPerGhost", fraction, whole / 10'000, 0, whole, "The share of a CellApp's time that one ghost takes"};
// clang-format on

constexpr std::array options{
    tick_rate,   flush_rate,   ghost_range,      aoi_max,         aoi_default, pass_time,
    lifespan,    deletions,    backup_time,      reserved,        controllers, overflow,
    offloading,  others,       decorators,       balance_time,    bandwidth,   inactivity,
    backlog,     archive_time, write_span,       cell_silence,    drift_bound, stop_delay,
    fatal_death, empty_spaces, balancing,        meta_balancing,  meta_time,   real_load,
    ghost_load,  base_silence, base_backup_time, fatal_base_death};

std::int64_t value_of(const OptionInfo& option, const Config& config) {
    const auto found = config.find(option.name);
    return found == config.end() ? option.fallback : found->second;
}

NodeId required_node(std::string_view name, const Names& names) {
    const NodeId node = node_named(name, names);
    sim::expect(node != no_node, "the world has the built-in nodes and the clients");
    return node;
}

/// An unset radius is capped at the limit; a set one must respect it.
Distance radius_within(const OptionInfo& radius, const OptionInfo& limit_option, Distance limit,
                       const Config& config) {
    const Distance value = value_of(radius, config);
    if (value > limit && config.contains(radius.name)) {
        const bool is_capped = limit < value_of(limit_option, config);
        throw InputError(
            fmt::format("{} is {} m, but the engine only starts if it is at most {}, {} m{}",
                        radius.name, format_metres(value), limit_option.name, format_metres(limit),
                        is_capped ? ", which follows ghostDistance" : ""));
    }
    return std::min(value, limit);
}

std::int32_t budget_of(const Config& config) {
    constexpr std::int64_t least = 64;
    const std::int64_t per_tick = value_of(bandwidth, config) / 8 / value_of(tick_rate, config);
    return static_cast<std::int32_t>(std::max(least, per_tick - packet_header_size));
}

std::vector<Distance> detail_distances_of(const EntitySpec& entity) {
    std::vector<Distance> distances;
    for (const PropertySpec& property : entity.properties) {
        const Distance reach = property.broadcast.detail_distance;
        if (reach > 0 && !contains(distances, reach)) {
            insert_sorted(distances, reach);
        }
    }
    return distances;
}

}  // namespace

Settings::Settings(const ClusterSetup& setup)
    : world(setup.world),
      switched_off(setup.switched_off),
      level(setup.level),
      manager(required_node(manager_name, world->names)),
      base_manager(required_node(base_manager_name, world->names)),
      database(required_node(database_name, world->names)),
      roles(world->names.nodes.size(), Role::other),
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
      enforces_ghost_decorators(value_of(decorators, world->config) != 0),
      aoi_radius_max(std::min(value_of(aoi_max, world->config), ghost_distance)),
      aoi_radius_default(std::min(value_of(aoi_default, world->config), aoi_radius_max)),
      client_budget(budget_of(world->config)),
      client_timeout(value_of(inactivity, world->config)),
      client_overflow_limit(value_of(backlog, world->config)),
      archive_period(value_of(archive_time, world->config)),
      write_time(value_of(write_span, world->config)),
      cell_app_timeout(value_of(cell_silence, world->config)),
      base_app_timeout(world->base_app_count > 1 ? value_of(base_silence, world->config) : 0),
      base_backup_period(ticks_in(Duration{value_of(base_backup_time, world->config)})),
      shuts_down_on_base_app_death(value_of(fatal_base_death, world->config) != 0),
      clock_drift_max(value_of(drift_bound, world->config)),
      shutdown_delay(value_of(stop_delay, world->config)),
      shuts_down_on_death(value_of(fatal_death, world->config) != 0),
      shuts_down_empty_spaces(value_of(empty_spaces, world->config) != 0),
      balances_cuts(value_of(balancing, world->config) != 0),
      balances_apps(value_of(meta_balancing, world->config) != 0),
      meta_balance_period(value_of(meta_time, world->config)),
      load_per_real(value_of(real_load, world->config)),
      load_per_ghost(value_of(ghost_load, world->config)),
      players(world->names.nodes.size(), no_entity) {
    for (const NodeId app : world->apps) {
        roles[index_of(app)] = Role::cell_app;
    }
    for (std::size_t index = 0; index < world->base_app_count; ++index) {
        base_apps.push_back(required_node(base_app_name(index), world->names));
        roles[index_of(base_apps.back())] = Role::base_app;
    }
    setter_names.reserve(world->entities.size());
    for (const EntitySpec& entity : world->entities) {
        const auto id = id_at<EntityId>(clients.size());
        clients.push_back(entity.has_client()
                              ? required_node(client_name_of(world->names.of(id)), world->names)
                              : no_node);
        if (entity.has_client()) {
            has_clients = true;
            players[index_of(clients.back())] = id;
        }
        appeal_radius_max = std::max(appeal_radius_max, entity.appeal_radius);
        detail_distances.push_back(detail_distances_of(entity));
        std::vector<std::string>& names = setter_names.emplace_back();
        for (const PropertySpec& property : entity.properties) {
            names.push_back("set_" + property.name);
        }
    }
}

std::vector<NodeId> Settings::first_base_homes() const {
    std::vector<NodeId> homes(world->entities.size());
    std::ranges::transform(world->entities, homes.begin(), [&](const EntitySpec& entity) {
        return entity.has_base ? base_apps[entity.base_app] : no_node;
    });
    return homes;
}

MethodSpec Settings::spec_of(EntityId entity, std::string_view method) const {
    const std::vector<MethodSpec>& methods = spec_of(entity).methods;
    if (const MethodSpec* declared = find_by(methods, &MethodSpec::name, method)) {
        return *declared;
    }
    return {.exposure = methods.empty() ? Exposure::own_client : Exposure::none};
}

std::span<const OptionInfo> all_options() {
    return options;
}

void check_config(const Config& config) {
    const Distance most =
        radius_within(aoi_max, ghost_range, value_of(ghost_range, config), config);
    radius_within(aoi_default, aoi_max, most, config);
    for (const OptionInfo& silence : {cell_silence, base_silence}) {
        const std::int64_t timeout = value_of(silence, config);
        if (timeout > 0 && timeout * value_of(tick_rate, config) < 3 * second) {
            throw InputError(fmt::format(
                "{} must be 0s or at least three ticks, or healthy processes would time out",
                silence.name));
        }
    }
}

}  // namespace ghostsim::bigworld
