#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <ghostsim/model/bigworld/cellapp/witness_state.hpp>
#include <ghostsim/model/bigworld/mercury/channel.hpp>
#include <ghostsim/model/bigworld/replica.hpp>

namespace ghostsim::bigworld {

/// The real's note of one ghost (ST-3).
struct Haunt {
    NodeId app = no_node;
    Tick since = 0;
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
    std::optional<Witness> witness;
    /// The `forcedPosition`s that the client has yet to acknowledge. Until then it has no say.
    std::uint32_t corrections = 0;
    /// Where a rider is, from its vehicle (VEH-1).
    Point seat;
};

/// The events that one copy of an entity still has (AOI-10, AOI-11).
struct History {
    std::vector<HistoryEvent> events;
    /// No event up to this one is here.
    EventNumber trim_mark = 0;
    /// The next trim drops the events up to this one.
    EventNumber next_trim_mark = 0;
};

/// A CellApp's record of an entity: the real or a ghost.
struct Entity {
    enum class Phase : std::uint8_t { initialising, living, saving, being_destroyed };

    EntityId id = no_entity;
    SpaceId space = no_space;
    Replica replica;
    NodeId real_address = no_node;
    NodeId next_real_address = no_node;
    std::optional<RealPart> real;
    Phase phase = Phase::living;
    /// These three change only in a world with clients.
    History history;
    /// Where the CellApp's indexes have it.
    Point indexed_at;
    std::uint8_t unwitnessed_periods = never_witnessed;
    /// Tells this record from a later one with the same id.
    sim::Untracked<std::uint64_t> incarnation;

    [[nodiscard]] bool has_base() const { return replica.base != no_node; }

    [[nodiscard]] bool has_witness() const { return real && real->witness; }
    [[nodiscard]] bool is_riding() const { return replica.vehicle != no_entity; }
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
