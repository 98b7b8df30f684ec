#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <ghostsim/model/bigworld/replica.hpp>
#include <ghostsim/model/bigworld/switches.hpp>
#include <ghostsim/model/protocol.hpp>

namespace ghostsim::bigworld {

/// What every node is started with. It never changes during a run, and so is not state.
struct Settings {
    explicit Settings(const ClusterSetup& setup);

    [[nodiscard]] bool keeps(Switch rule) const { return !switched_off[index_of(rule)]; }

    /// Rounded to the nearest tick.
    [[nodiscard]] Tick ticks_in(Duration duration) const { return (duration + tick / 2) / tick; }

    [[nodiscard]] const EntitySpec& spec_of(EntityId entity) const {
        return world->entities[index_of(entity)];
    }
    [[nodiscard]] const PropertySpec& spec_of(EntityId entity, PropertyId property) const {
        return spec_of(entity).properties[index_of(property)];
    }
    /// One that is not declared has the defaults.
    [[nodiscard]] MethodSpec spec_of(EntityId entity, std::string_view method) const;
    /// The entity whose client that node is, if it is one.
    [[nodiscard]] EntityId player_on(NodeId node) const { return players[index_of(node)]; }
    [[nodiscard]] bool is_cell_app(NodeId node) const {
        return roles[index_of(node)] == Role::cell_app;
    }
    [[nodiscard]] bool is_base_app(NodeId node) const {
        return roles[index_of(node)] == Role::base_app;
    }
    /// Whoever declares that process dead, if anyone does.
    [[nodiscard]] NodeId manager_of(NodeId node) const {
        if (is_base_app(node)) {
            return base_manager;
        }
        return is_cell_app(node) ? manager : no_node;
    }
    /// Alone, a BaseApp has no backups, sends no heartbeats and needs no lease.
    [[nodiscard]] bool has_several_base_apps() const { return base_apps.size() > 1; }
    /// Where each entity's Base starts, if it has one.
    [[nodiscard]] std::vector<NodeId> first_base_homes() const;
    [[nodiscard]] bool is_balancing() const { return balances_cuts || balances_apps; }

    enum class Role : std::uint8_t { other, cell_app, base_app };

    const WorldSpec* world;
    Switches switched_off;
    sim::NetworkLevel level;
    std::vector<NodeId> base_apps;
    NodeId manager;
    NodeId base_manager;
    NodeId database;
    /// By NodeId.
    std::vector<Role> roles;

    Duration tick;
    Duration flush_period;
    Duration reserved_tick_time;
    Duration balance_period;
    Distance ghost_distance;
    Tick pass_period;
    Tick ghost_lifespan_min;
    /// 0 is never.
    Tick backup_period;
    std::int64_t ghost_deletions_max;
    std::size_t controllers_max;
    std::size_t window_overflow_threshold;
    bool should_offload;
    bool treats_others_as_ghosts;
    bool enforces_ghost_decorators;

    Distance aoi_radius_max;
    Distance aoi_radius_default;
    /// What a Witness may send in a tick (AOI-15).
    std::int32_t client_budget;
    Duration client_timeout;
    std::size_t client_overflow_limit;
    /// 0 is never.
    Duration archive_period;
    Duration write_time;

    /// 0 is never.
    Duration cell_app_timeout;
    Duration base_app_timeout;
    Tick base_backup_period;
    bool shuts_down_on_base_app_death;
    /// In millionths: what a lease assumes of every clock (FIX-34).
    std::int64_t clock_drift_max;
    Duration shutdown_delay;
    bool shuts_down_on_death;
    bool shuts_down_empty_spaces;
    bool balances_cuts;
    bool balances_apps;
    Duration meta_balance_period;
    /// In millionths of a CellApp's time.
    std::int64_t load_per_real;
    std::int64_t load_per_ghost;

    /// Without any, nothing is kept that only a Witness would read.
    bool has_clients = false;
    Distance appeal_radius_max = 0;
    /// By NodeId, and by EntityId.
    std::vector<EntityId> players;
    std::vector<NodeId> clients;
    /// Where each entity's detail levels end, nearest first. The outermost has no end (AOI-13).
    std::vector<std::vector<Distance>> detail_distances;
    /// "set_NAME", by entity and property.
    std::vector<std::vector<std::string>> setter_names;
};

std::span<const OptionInfo> all_options();
void check_config(const Config& config);

inline constexpr std::uint32_t base_channel_window = 512;
inline constexpr std::int64_t packet_header_size = 28;

inline constexpr std::string_view first_base_app_name = "base";
inline constexpr std::string_view base_manager_name = "baseappmgr";
inline constexpr std::string_view manager_name = "cellappmgr";
inline constexpr std::string_view database_name = "db";

}  // namespace ghostsim::bigworld
