#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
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
constexpr bool is_ghosted(Domain domain) {
    return is_seen_by_other_clients(domain) || domain == Domain::cell_public ||
           domain == Domain::cell_public_and_own;
}

struct PropertySpec {
    std::string name;
    Value value;
    Domain domain = Domain::all_clients;
    bool is_persistent = false;
};

struct EntitySpec {
    SpaceId space = no_space;
    Point at;
    bool has_base = true;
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
};

struct SpaceSpec {
    /// Sorted by app.
    std::vector<CellSpec> cells;
};

enum class Placement : std::uint8_t { automatic, manual };

/// The options that were set, by OptionInfo::name and in the unit of their OptionKind.
using Config = std::map<std::string, std::int64_t, std::less<>>;

/// The servers and entities that a run starts with. Ids ascend with names, bytewise, and the
/// protocol's built-in nodes are sorted in among the CellApps.
struct WorldSpec {
    Names names;
    /// Every CellApp, with or without a cell, ascending.
    std::vector<NodeId> apps;
    std::vector<SpaceSpec> spaces;
    std::vector<EntitySpec> entities;
    std::vector<Script> scripts;
    Placement placement = Placement::automatic;
    Config config;
};

}  // namespace ghostsim
