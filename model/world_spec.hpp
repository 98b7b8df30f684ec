#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/action.hpp>
#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>
#include <ghostsim/model/partition_tree.hpp>

namespace ghostsim {

/// Who holds a property and who sees it: BigWorld's flags, such as `ALL_CLIENTS`.
enum class Domain : std::uint8_t {
    base,
    base_and_client,
    cell_private,
    cell_public,
    own_client,
    cell_public_and_own,
    other_clients,
    all_clients,
};

constexpr bool is_on_base(Domain domain) {
    return domain == Domain::base || domain == Domain::base_and_client;
}
constexpr bool is_seen_by_other_clients(Domain domain) {
    return domain == Domain::other_clients || domain == Domain::all_clients;
}
constexpr bool is_seen_by_own_client(Domain domain) {
    return domain == Domain::base_and_client || domain == Domain::own_client ||
           domain == Domain::cell_public_and_own || domain == Domain::all_clients;
}

constexpr bool is_ghosted(Domain domain) {
    return is_seen_by_other_clients(domain) || domain == Domain::cell_public ||
           domain == Domain::cell_public_and_own;
}

/// In the order of Domain.
inline constexpr auto domain_names = std::to_array<std::string_view>(
    {"BASE", "BASE_AND_CLIENT", "CELL_PRIVATE", "CELL_PUBLIC", "OWN_CLIENT", "CELL_PUBLIC_AND_OWN",
     "OTHER_CLIENTS", "ALL_CLIENTS"});

/// Which clients may call a method.
enum class Exposure : std::uint8_t { none, own_client, all_clients };

/// In the order of Exposure.
inline constexpr auto exposure_names =
    std::to_array<std::string_view>({"NONE", "OWN_CLIENT", "ALL_CLIENTS"});

/// How changes to a property, or calls of a method, reach other clients.
struct Broadcast {
    /// Only those nearer than this get them. 0 is any distance.
    Distance detail_distance = 0;
    /// A later one replaces one that a client has not got yet.
    bool is_latest_only = false;

    friend bool operator==(const Broadcast&, const Broadcast&) = default;
};

struct MethodSpec {
    std::string name;
    Exposure exposure = Exposure::none;
    Broadcast broadcast;
};

enum class ClientStart : std::uint8_t { none, online, offline };

struct PropertySpec {
    std::string name;
    Value value;
    Domain domain = Domain::all_clients;
    bool is_persistent = false;
    Broadcast broadcast;
};

struct EntitySpec {
    SpaceId space = no_space;
    Point at;
    bool has_base = true;
    /// Which BaseApp that Base starts on, from 0.
    std::uint8_t base_app = 0;
    /// False for a Base that waits for `create_cell_entity`.
    bool starts_with_cell = true;
    bool is_volatile = true;
    Distance appeal_radius = 0;
    /// The first value of the offload counter (ST-4).
    std::uint16_t offloads = 0;
    /// Sorted by name.
    std::vector<PropertySpec> properties;
    /// If not 0, the entity is one of a crowd and wanders over its space at this speed.
    Distance wander_speed = 0;
    /// Sorted by name. An entity that declares none lets its own client call any.
    std::vector<MethodSpec> methods;
    /// With a client, the world has the node `client_name_of` this entity.
    ClientStart client = ClientStart::none;
    /// No client ever sees it.
    bool is_server_only = false;
    /// Something rides it, or is told to. It cannot ride another.
    bool is_vehicle = false;
    EntityId rides = no_entity;
    /// How many it starts with, in a protocol that stores assets.
    std::int64_t assets = 0;

    [[nodiscard]] bool has_client() const { return client != ClientStart::none; }
};

inline constexpr std::string_view client_prefix = "client:";

inline std::string client_name_of(std::string_view entity) {
    return std::string(client_prefix).append(entity);
}

inline constexpr std::string_view gateway_name = "gateway";

inline constexpr std::uint8_t base_apps_max = 9;

/// "base", "base2", "base3" and so on.
inline std::string base_app_name(std::size_t index) {
    return index == 0 ? "base" : "base" + std::to_string(index + 1);
}

struct SpaceSpec {
    /// Sorted by app.
    std::vector<CellSpec> cells;
};

enum class Placement : std::uint8_t { automatic, manual };

/// The options that were set, by OptionInfo::name and in the unit of their OptionKind.
using Config = std::map<std::string, std::int64_t, std::less<>>;

/// The servers and entities that a run starts with. Ids ascend with names, bytewise, and the
/// protocol's built-in nodes and the clients are sorted in among the CellApps.
struct WorldSpec {
    Names names;
    /// Every CellApp, with or without a cell, ascending.
    std::vector<NodeId> apps;
    std::uint8_t base_app_count = 1;
    std::vector<SpaceSpec> spaces;
    std::vector<EntitySpec> entities;
    std::vector<Script> scripts;
    Placement placement = Placement::automatic;
    Config config;
};

/// Among the names of a WorldSpec, which ascend. no_node if there is none of that name.
inline NodeId node_named(std::string_view name, const Names& names) {
    const auto found = std::ranges::lower_bound(names.nodes, name);
    return found != names.nodes.end() && *found == name ? id_at<NodeId>(found - names.nodes.begin())
                                                        : no_node;
}

}  // namespace ghostsim
