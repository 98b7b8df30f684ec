#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/cellapp/entity.hpp>
#include <ghostsim/model/bigworld/cellapp/ghost_buffers.hpp>
#include <ghostsim/model/bigworld/mercury/addressed_channels.hpp>
#include <ghostsim/model/bigworld/vitals.hpp>
#include <ghostsim/model/id_map.hpp>
#include <ghostsim/model/spatial_index.hpp>

namespace ghostsim::bigworld {

/// This CellApp's part of one space.
struct Cell {
    /// Its own view, which may be stale (GHOST-3).
    Shared<Geometry> geometry;
    std::vector<NodeId> delete_pending;
    /// In no meaningful order (GHOST-2).
    std::vector<EntityId> reals;

    bool is_retiring = false;
    /// What it last told the manager while retiring.
    std::optional<std::uint32_t> reported_count;
    bool is_removed = false;
    /// The two multisets of DEL-4.
    std::vector<NodeId> pending_acks;
    std::vector<NodeId> early_acks;
    bool is_shutting_down = false;
    /// What it last told the manager about being the sole cell and empty (MGR-14).
    std::optional<bool> reported_abandoned;
};

/// Where to send messages for a real that is not here (FWD-2).
struct ForwardingRoute {
    NodeId to = no_node;
    /// It goes with the next rotation (FWD-3).
    bool is_old = false;
};

/// A creation that came too close to a tick (TICK-3).
struct Deferred {
    NodeId from = no_node;
    Message message;
};

/// What a CellApp keeps so that its Witnesses find their entities, and the entities them.
struct Sightlines {
    SpatialIndex entities;
    SpatialIndex viewers;
    std::set<EntityId> witnesses;
    /// Those of them that have pinned an entity, which may be anywhere.
    std::set<EntityId> pinners;
    /// Of any Witness that was ever here.
    Distance radius_min = unbounded;
    Distance radius_max = 0;
    /// The last tick that each peer has completed, and the one for which Witnesses have yet to run.
    std::map<NodeId, Tick> peer_ticks;
    std::optional<Tick> owed_tick;
};

/// Where a real last went from here, and its Base channel's version on arrival (FIX-40).
struct Departure {
    NodeId to = no_node;
    Sequence version = 0;
    NodeId base = no_node;
};

struct Teleported {
    NodeId base = no_node;
    SpaceId space = no_space;
};

/// What a survivor has to do before it acknowledges deaths (DEATH-16).
struct Mourning {
    struct Request {
        EntityId entity = no_entity;
        SpaceId space = no_space;
        EmergencySetCurrentCell body;
        sim::Untracked<Time> deadline;
    };
    /// How far one survivor has got.
    struct Mark {
        DeathNumber number = 0;
        std::uint8_t round = 0;
    };

    /// Those that are not acknowledged yet, oldest first.
    std::vector<NodeId> dead;
    DeathNumber last_death = 0;
    std::vector<NodeId> survivors;
    /// The round of markers that is awaited, or 0 (FIX-37).
    std::uint8_t round = 0;
    std::map<NodeId, Mark> marks;
    std::vector<EntityId> watched;
    std::vector<Request> requests;
    std::uint32_t last_request = 0;
    /// The latest, until the reals have answered it (FIX-49).
    Shared<Roll> roll;
    /// Senders whose ghost of an entity was given up, until they delete it too (FIX-39).
    std::set<GhostBuffers::Source> ignored;
};

struct CellApp {
    enum class Phase : std::uint8_t { running, dismissed, stopping, stopped };

    AddressedChannels channels;
    Vitals vitals;
    Phase phase = Phase::running;
    Mourning mourning;
    /// By EntityId: the address in a script's mailbox to each Base.
    std::vector<NodeId> base_homes;
    /// Of each BaseApp that is about to exit (FIX-55).
    std::map<NodeId, Shared<Farewell>> farewells;
    /// The CellApps whose machine has refused a packet (DEATH-3).
    std::vector<NodeId> unreachable;
    /// The CellApps that are about to exit, and those that have yet to answer this one's farewell
    /// (FIX-47).
    std::vector<NodeId> leaving;
    std::optional<std::vector<NodeId>> unanswered;
    std::map<EntityId, Departure> departures;
    /// The reals that left by teleport, in the original design (DEATH-14).
    std::map<EntityId, Teleported> teleports;
    std::map<SpaceId, Cell> cells;
    /// The other CellApps in the cells' geometry, ascending.
    std::vector<NodeId> peers;
    /// One record for each id, across all spaces (ST-1).
    IdMap<EntityId, Entity> entities;
    /// How many records each space has here, by SpaceId.
    std::vector<std::uint32_t> populations;
    GhostBuffers buffers;
    std::map<EntityId, ForwardingRoute> routes;
    /// Messages for reals whose onload is stored (FIX-13).
    std::map<EntityId, Messages> waiting_for_onload;
    /// The Base channels of destroyed reals (CHAN-16).
    std::map<EntityId, Channel> condemned;
    /// The reals whose Base channel waits for a delayed send.
    std::vector<EntityId> unsent;
    std::vector<Deferred> deferred_entity_messages;
    std::vector<Deferred> deferred_input_messages;
    Sightlines sightlines;
    /// Each vehicle with each of its riders that has a record here.
    std::set<std::pair<EntityId, EntityId>> passengers;
    sim::Untracked<std::uint64_t> last_incarnation;

    [[nodiscard]] bool has_deferred() const {
        return !deferred_entity_messages.empty() || !deferred_input_messages.empty();
    }
};

}  // namespace ghostsim::bigworld
