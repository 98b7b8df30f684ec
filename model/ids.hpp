#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <ghostsim/sim/node_id.hpp>
#include <ghostsim/sim/time.hpp>

namespace ghostsim {

using sim::Duration;
using sim::id_at;
using sim::index_of;
using sim::no_node;
using sim::NodeId;
using sim::Time;

enum class EntityId : std::uint32_t {};
inline constexpr EntityId no_entity{UINT32_MAX};

enum class SpaceId : std::uint32_t {};
inline constexpr SpaceId no_space{UINT32_MAX};

/// An index into one entity's list of properties.
enum class PropertyId : std::uint16_t {};

/// An index into a world's list of scripts.
enum class ScriptId : std::uint32_t {};
inline constexpr ScriptId no_script{UINT32_MAX};

/// What people call the ids. Each id is an index into its list.
struct Names {
    std::vector<std::string> nodes;
    std::vector<std::string> entities;
    std::vector<std::string> spaces;

    [[nodiscard]] const std::string& of(NodeId id) const { return nodes.at(index_of(id)); }
    [[nodiscard]] const std::string& of(EntityId id) const { return entities.at(index_of(id)); }
    [[nodiscard]] const std::string& of(SpaceId id) const { return spaces.at(index_of(id)); }

    friend bool operator==(const Names&, const Names&) = default;
};

}  // namespace ghostsim
