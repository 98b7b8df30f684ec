#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>
#include <ghostsim/model/world_spec.hpp>

namespace ghostsim::bigworld {

/// Counts the changes to an entity's replicated state. It exists for the checkers: the protocol
/// carries it and never decides by it.
using Version = std::int64_t;

/// `numTimesRealOffloaded` (ST-4).
using OffloadCounter = std::uint16_t;

using Tick = std::int64_t;

/// AOI-10
using EventNumber = std::int32_t;

/// The engine's `INVALID_POSITION`, which a teleport without a position starts with (TP-10).
inline constexpr Point unset_position{-(Distance{1} << 52U), -(Distance{1} << 52U)};

struct Property {
    PropertyId id{};
    Value value;
    /// Rises with each change to any of the entity's properties. Like Version, it is for checkers.
    std::uint32_t revision = 0;
    /// The number of the event that last changed it, for other clients (AOI-13).
    EventNumber stamp = 0;
};

struct GhostController {
    std::uint16_t slot = 0;
    std::int32_t state = 0;
};

/// What the real and every ghost have (ST-2), in the order of a snapshot (CRE-1).
struct Replica {
    OffloadCounter counter = 0;
    Point position;
    EventNumber last_event = 0;
    bool is_volatile = true;
    NodeId base = no_node;
    std::vector<Property> properties;
    std::vector<GhostController> controllers;
    /// The passenger controller (VEH-1).
    EntityId vehicle = no_entity;
    Version version = 0;
};

struct Walk {
    Point target;
    Distance speed = 0;
    /// Picks a new target on arrival, as one of a crowd.
    bool wanders = false;

    [[nodiscard]] Point next_from(Point position, Duration tick) const;
};

struct ScriptTimer {
    std::uint32_t id = 0;
    Tick due = 0;
    /// 0 fires once.
    Tick interval = 0;
};

/// The controllers that only the real has (CTL-1).
struct RealControllers {
    std::uint32_t last_id = 0;
    std::vector<ScriptTimer> timers;
    std::optional<Walk> walk;
};

/// All that the cell half of an entity owns, as the Base keeps it while there is no real.
struct CellData {
    SpaceId space = no_space;
    Point position;
    bool is_volatile = true;
    std::vector<Property> properties;
    OffloadCounter counter = 0;
    EventNumber last_event = 0;
    Version version = 0;
    /// Only a restore brings these back (BASE-21).
    std::vector<GhostController> ghost_controllers;
    RealControllers controllers;
};

/// Those that the Base or the cell owns, as they are listed.
std::vector<Property> first_properties(const EntitySpec& spec, Party owner);
/// The cell data of an entity that has not lived yet.
CellData first_cell_data(const EntitySpec& spec);

/// Of all that `version` stands for.
std::uint64_t digest_of(const Replica& replica);
std::uint64_t digest_of(const Value& value);
/// Of all that a restore brings back.
std::uint64_t digest_of(const CellData& data);
std::uint64_t digest_of(const RealControllers& controllers);

}  // namespace ghostsim::bigworld
