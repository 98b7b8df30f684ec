#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <ghostsim/model/kit/context.hpp>

namespace ghostsim::kit {

struct Property {
    Value value;
    /// For the checkers.
    std::int64_t revision = 0;
};

/// What the game knows of an entity, and so what a move must carry.
struct Avatar {
    struct Walk {
        Point to;
        Distance speed = 0;
    };
    struct ScriptTimer {
        std::uint64_t id = 0;
        Time due{};
        Duration every{};
    };

    SpaceId space = no_space;
    Point at;
    /// Of its last step: -1, 0 or 1 along each axis.
    Point heading;
    std::optional<Walk> walk;
    EntityId vehicle = no_entity;
    Point seat;
    /// By PropertyId.
    std::vector<Property> properties;
    std::vector<ScriptTimer> timers;
    /// Rises with each change.
    std::int64_t version = 0;

    [[nodiscard]] std::uint32_t size() const;
};

Avatar first_avatar(const EntitySpec& spec);

/// The `state` of its facts.
std::uint64_t public_digest(const Avatar& avatar, const EntitySpec& spec);

void report_gain(const Context& context, EntityId id, const Avatar& avatar, std::string_view cause,
                 NodeId from = no_node);
/// `bytes` is the size of the snapshot that leaves with it.
void report_loss(const Context& context, EntityId id, const Avatar& avatar, std::string_view cause,
                 NodeId to = no_node, std::uint32_t bytes = 0);
/// The copy that a move left behind goes.
void report_copy_deleted(const Context& context, EntityId id);

/// Raises the version, and reports the new state.
void report_update(const Context& context, EntityId id, Avatar& avatar);
void set_property(const Context& context, EntityId id, Avatar& avatar, PropertyId property,
                  Value value);
/// A restored real's values are new to the checkers, and to whoever saw later ones.
void renew_properties(const Context& context, EntityId id, Avatar& avatar);

/// Ends its walk and its ride, and puts it there.
void land(const Context& context, EntityId id, Avatar& avatar, SpaceId space, Point at);
void alight(const Context& context, EntityId id, Avatar& avatar);

/// What keeps this real from rest, if anything.
std::optional<std::string_view> pending_work_of(const Avatar& avatar, const EntitySpec& spec,
                                                Walking walking, Time now);

void describe_real(EntityView& view, NodeId host, const Avatar& avatar);

}  // namespace ghostsim::kit
