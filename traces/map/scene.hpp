#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <ghostsim/model/fact.hpp>

namespace ghostsim::traces::map {

struct Process {
    enum class Health : std::uint8_t { running, paused, without_lease, crashed, exited };

    Health health = Health::running;
    bool is_declared_dead = false;
    /// Those to whom its traffic is lost, or held.
    std::set<NodeId> cut_links;
    std::set<NodeId> held_links;

    [[nodiscard]] bool has_ended() const {
        return health == Health::crashed || health == Health::exited;
    }
};

struct Cell {
    enum class Phase : std::uint8_t { active, retiring, removed };

    Phase phase = Phase::active;
    /// As its own node sees it.
    std::optional<Rect> area;
    Distance ghost_distance = 0;
};

/// Where a real or a ghost has its entity. A log may leave out any part.
struct Copy {
    SpaceId space = no_space;
    std::optional<Point> at;
    std::int64_t version = no_version;
};

struct Waypoint {
    SpaceId space = no_space;
    Point at;
    /// It got here by a teleport, a restore or a creation.
    bool is_jump = false;
};

struct Flight {
    NodeId from = no_node;
    NodeId to = no_node;
    bool is_teleport = false;
    /// Its receiver has thrown the message away.
    bool is_discarded = false;
};

struct Entity {
    std::map<NodeId, Copy> reals;
    std::map<NodeId, Copy> ghosts;
    /// How many messages about it wait in each node's buffers.
    std::map<NodeId, std::size_t> stored;
    /// As its newest real had it.
    Copy latest;
    NodeId latest_host = no_node;
    std::optional<Flight> flight;
    /// If it has neither a real nor a flight: the process with which it was lost, if any.
    NodeId lost_with = no_node;
    bool is_destroyed = false;
    NodeId base_route = no_node;
    std::vector<Waypoint> path;
    std::size_t handoff_count = 0;
};

/// The world at one moment, as far as the facts tell.
struct Scene {
    std::map<NodeId, Process> processes;
    /// Those of a process that has ended stay until it starts again.
    std::map<std::pair<SpaceId, NodeId>, Cell> cells;
    std::map<EntityId, Entity> entities;
    bool is_server_stopping = false;

    [[nodiscard]] const Process& process(NodeId node) const;
};

/// Builds a scene, fact by fact.
class SceneBuilder {
public:
    /// For the facts that name no space.
    explicit SceneBuilder(SpaceId usual_space) : usual_space_(usual_space) {}

    void read(const Fact& fact);
    /// Paths begin here.
    void forget_paths();

    [[nodiscard]] const Scene& scene() const { return scene_; }

private:
    /// What only later facts need to know of an entity.
    struct Memory {
        /// A ghost's facts say only which version it has.
        std::map<std::int64_t, Point> positions;
        /// A teleport changes the position first, and the space only on arrival.
        struct Before {
            Time t{};
            std::optional<Point> at;
            std::size_t path_size = 0;
        };
        std::optional<Before> last_update;
        std::optional<Before> departure;
    };

    void read_cell(const Fact& fact);
    void read_process(const Fact& fact);
    void read_entity(const Fact& fact, Entity& entity, Memory& memory);
    void on_gain(const Fact& fact, Entity& entity, Memory& memory) const;
    void on_ghost(const Fact& fact, Entity& entity, const Memory& memory) const;
    void on_end(NodeId node);
    [[nodiscard]] SpaceId space_in(const Fact& fact, SpaceId known) const;

    static void on_move(const Fact& fact, Entity& entity, Memory& memory, bool is_jump);
    static void on_lose(const Fact& fact, Entity& entity, Memory& memory);

    SpaceId usual_space_;
    Scene scene_;
    std::map<EntityId, Memory> memories_;
};

}  // namespace ghostsim::traces::map
