#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <ghostsim/model/action.hpp>
#include <ghostsim/model/protocol.hpp>
#include <ghostsim/model/world_spec.hpp>
#include <ghostsim/scenarios/pattern.hpp>
#include <ghostsim/sim/faults.hpp>

// A scenario in memory, with every name resolved. docs/scenarios.md describes the file.

namespace ghostsim::scenarios {

namespace step {

struct Wait {
    Duration duration{};
};
struct Until {
    Pattern pattern;
};
struct Settle {};
struct Hold {
    sim::LinkSet links;
};
struct Release {
    sim::LinkSet links;
};
struct Deliver {
    sim::LinkSet links;
    /// Deliveries of work; by default all.
    std::optional<std::uint32_t> count;
    /// Only this entity's Base channel, or with no_entity the one between the two processes.
    /// `count` then counts every packet, bare acks too, but no heartbeat.
    std::optional<EntityId> channel;
};
struct Flush {
    NodeId node = no_node;
};
struct Heal {};
struct Fire {
    NodeId node = no_node;
    /// An index into Protocol::timers.
    std::uint32_t timer = 0;
};

/// The fields of one entity's result that must have these values. no_node and no_space are null.
struct ExpectedEntity {
    struct Property {
        PropertyId id{};
        Value value;
    };

    EntityId entity = no_entity;
    std::optional<NodeId> real;
    /// Ascending.
    std::optional<std::vector<NodeId>> ghosts;
    std::optional<SpaceId> space;
    std::optional<Point> at;
    std::optional<NodeId> base_route;
    std::vector<Property> properties;
    std::optional<EntityId> rides;
    /// The others that its client has created, ascending.
    std::optional<std::vector<EntityId>> sees;
    /// Values that its client has, by the entity that they belong to.
    std::map<EntityId, std::vector<Property>> view;
    /// Values in its row.
    std::vector<Property> saved;
};

struct Bounds {
    std::optional<double> min;
    std::optional<double> max;
};
struct ExpectedCount {
    Pattern of;
    Bounds bounds;
};
struct ExpectedMetric {
    /// One of metric_catalogue().
    std::string name;
    Bounds bounds;
};

struct Assert {
    /// From `real`, `ghosts` and `entity` alike.
    std::vector<ExpectedEntity> entities;
    std::vector<Pattern> saw;
    std::vector<Pattern> never;
    std::vector<ExpectedCount> counts;
    std::vector<ExpectedMetric> metrics;
};

}  // namespace step

struct Step {
    std::variant<step::Wait, step::Until, step::Settle, Action, step::Hold, step::Release,
                 step::Deliver, sim::PacketFault, sim::Partition, step::Heal, step::Fire,
                 step::Assert, step::Flush>
        what;
    /// Written {"try": STEP}: skipped, instead of failing the scenario, if it cannot apply.
    bool is_optional = false;
};

enum class Profile : std::uint8_t { repaired, stock };

/// Walkers that the runner adds to the listed entities.
struct Crowd {
    SpaceId space = no_space;
    std::uint32_t count = 0;
    Distance speed = 0;
    /// So many of the first have a client.
    std::uint32_t clients = 0;
    /// What each walker is, apart from its place, speed and client.
    EntitySpec kind;
};

/// What `explore` may do after a scenario's steps.
enum class MoveKind : std::uint8_t {
    offload,
    ghost,
    unghost,
    set,
    teleport,
    bounce,
    destroy,
    remove_cell,
    call,
    mailbox_call,
    create,
    crash,
};

/// Narrows an exhaustive search. An empty list leaves the choice to `explore`.
struct ExploreScope {
    std::vector<MoveKind> kinds;
    std::vector<EntityId> entities;
};

struct Scenario {
    std::string name;
    std::string description;
    const Protocol* protocol = nullptr;
    Profile profile = Profile::repaired;
    /// Indexes into Protocol::switches.
    Switches mutants;
    std::uint64_t seed = 0;
    sim::NetworkLevel level = sim::NetworkLevel::packet;
    sim::NetworkConditions network;
    WorldSpec world;
    std::vector<Crowd> crowds;
    std::vector<Step> steps;
    /// The scenario passes only if this property is among those that fail.
    std::optional<std::string> expected_violation;
    ExploreScope explore;
};

}  // namespace ghostsim::scenarios
