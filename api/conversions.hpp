#pragma once

#include <optional>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>
#include <ghostsim/vocabulary.hpp>

// The installed headers have a vocabulary of their own, so that the inner one is free to change.

namespace ghostsim::api::detail {

constexpr ghostsim::NodeId inner(NodeId id) {
    return id_at<ghostsim::NodeId>(index_of(id));
}
constexpr ghostsim::EntityId inner(EntityId id) {
    return id_at<ghostsim::EntityId>(index_of(id));
}
constexpr ghostsim::SpaceId inner(SpaceId id) {
    return id_at<ghostsim::SpaceId>(index_of(id));
}
constexpr ghostsim::Point inner(Point point) {
    return {point.x, point.z};
}

constexpr NodeId outer(ghostsim::NodeId id) {
    return id_at<NodeId>(index_of(id));
}
constexpr EntityId outer(ghostsim::EntityId id) {
    return id_at<EntityId>(index_of(id));
}
constexpr SpaceId outer(ghostsim::SpaceId id) {
    return id_at<SpaceId>(index_of(id));
}
constexpr Point outer(ghostsim::Point point) {
    return {point.x, point.z};
}
constexpr std::optional<Point> outer(const std::optional<ghostsim::Point>& point) {
    return point ? std::optional(outer(*point)) : std::nullopt;
}

}  // namespace ghostsim::api::detail
