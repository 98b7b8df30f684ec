#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <ghostsim/model/bigworld/switches.hpp>
#include <ghostsim/model/protocol.hpp>

namespace ghostsim::bigworld {

using Tick = std::int64_t;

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
        return node != base_app && node != manager && node != database &&
               player_on(node) == no_entity;
    }

    const WorldSpec* world;
    Switches switched_off;
    sim::NetworkLevel level;
    NodeId base_app;
    NodeId manager;
    NodeId database;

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

inline constexpr std::string_view base_app_name = "base";
inline constexpr std::string_view manager_name = "cellappmgr";
inline constexpr std::string_view database_name = "db";

}  // namespace ghostsim::bigworld
