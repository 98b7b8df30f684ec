#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace ghostsim::sim {

/// A node's address. Nodes are numbered from 0 without gaps.
enum class NodeId : std::uint32_t {};
inline constexpr NodeId no_node{UINT32_MAX};

/// One direction between two nodes. A node's link to itself is a link like any other.
struct Link {
    NodeId from = no_node;
    NodeId to = no_node;

    friend auto operator<=>(const Link&, const Link&) = default;
};

template <class Id>
    requires std::is_enum_v<Id>
constexpr std::size_t index_of(Id id) {
    return static_cast<std::size_t>(id);
}

template <class Id>
    requires std::is_enum_v<Id>
constexpr Id id_at(std::size_t index) {
    return static_cast<Id>(index);
}

}  // namespace ghostsim::sim
