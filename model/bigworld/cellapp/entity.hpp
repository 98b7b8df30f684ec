#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <ghostsim/model/bigworld/mercury/channel.hpp>
#include <ghostsim/model/bigworld/replica.hpp>

namespace ghostsim::bigworld {

/// The real's note of one ghost (ST-3).
struct Haunt {
    NodeId app = no_node;
    Tick since = 0;
};

struct ScriptTimer {
    std::uint32_t id = 0;
    Tick due = 0;
    /// 0 fires once.
    Tick interval = 0;
};

struct Walk {
    Point target;
    Distance speed = 0;
    /// Picks a new target on arrival, as one of a crowd.
    bool wanders = false;
};

/// The controllers that only the real has (CTL-1).
struct RealControllers {
    std::uint32_t last_id = 0;
    std::vector<ScriptTimer> timers;
    std::optional<Walk> walk;
};

/// What only the real has (ST-2).
struct RealPart {
    std::vector<Property> properties;
    RealControllers controllers;
    std::vector<Haunt> haunts;
    /// Without a peer if the entity has no Base.
    Channel channel;
    /// What the channel has released and the real has not handled yet, next last.
    Messages undispatched;
    Tick since = 0;
    bool has_overflowed_window = false;
};

/// A CellApp's record of an entity: the real or a ghost.
struct Entity {
    enum class Phase : std::uint8_t { initialising, living, being_destroyed };

    EntityId id = no_entity;
    SpaceId space = no_space;
    Replica replica;
    NodeId real_address = no_node;
    NodeId next_real_address = no_node;
    std::optional<RealPart> real;
    Phase phase = Phase::living;
    /// Tells this record from a later one with the same id.
    sim::Untracked<std::uint64_t> incarnation;

    [[nodiscard]] bool has_base() const { return replica.base != no_node; }

    /// The one CellApp that a ghost listens to.
    [[nodiscard]] NodeId accepted_sender() const {
        return next_real_address == no_node ? real_address : next_real_address;
    }
    [[nodiscard]] bool is_offloading_to(NodeId app) const {
        return real_address == app && next_real_address == app;
    }
};

/// Stands for a record across a script callback or a playback, which may destroy it, or replace
/// it with another of the same id.
struct EntityHandle {
    explicit EntityHandle(const Entity& entity)
        : id(entity.id), incarnation(entity.incarnation.value) {}

    EntityId id;
    std::uint64_t incarnation;
};

}  // namespace ghostsim::bigworld
