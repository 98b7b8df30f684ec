#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string_view>

// docs/library.md describes every name in ghostsim::api.

namespace ghostsim::api {

enum class NodeId : std::uint32_t {};
inline constexpr NodeId no_node{UINT32_MAX};

enum class EntityId : std::uint32_t {};
inline constexpr EntityId no_entity{UINT32_MAX};

enum class SpaceId : std::uint32_t {};
inline constexpr SpaceId no_space{UINT32_MAX};

/// Also a moment, counted from the start of the run.
using Duration = std::chrono::duration<std::int64_t, std::micro>;

/// In millimetres.
struct Point {
    std::int64_t x = 0;
    std::int64_t z = 0;
};

inline constexpr std::int64_t no_version = -1;

/// One line of a trace. A field that the event lacks keeps its default.
struct Fact {
    /// As in a trace: "real.gain".
    std::string_view event{};
    EntityId entity = no_entity;
    /// `to`, `from`, `on` or `of`, depending on the event.
    NodeId peer = no_node;
    /// `message`, `cause`, `name`, `rule` or `reason`, depending on the event.
    std::string_view name{};
    std::uint64_t id = 0;
    std::int64_t version = no_version;
    std::uint64_t state = 0;
    SpaceId space = no_space;
    /// `viewer`, `caller`, `vehicle` or `other`, depending on the event.
    EntityId other = no_entity;
    /// `route`, `flags` or `place`, depending on the event.
    std::string_view route{};
    std::optional<Point> at{};
    NodeId node = no_node;
    Duration t{};
};

}  // namespace ghostsim::api
