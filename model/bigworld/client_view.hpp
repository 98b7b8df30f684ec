#pragma once

#include <optional>
#include <vector>

#include <boost/container/flat_map.hpp>

#include <ghostsim/model/bigworld/context.hpp>

namespace ghostsim::bigworld {

/// The entities as one client has them. It takes whatever it is told: the checkers judge the order.
struct ClientView {
    struct Copy {
        SpaceId space = no_space;
        /// None until it is created. The player's comes with its cell entity.
        std::optional<Point> position;
        /// When that position was sent.
        Time position_sent{};
        EntityId vehicle = no_entity;
        std::vector<Property> properties;
    };

    /// The player's own is here from login to logout.
    boost::container::flat_map<EntityId, Copy> copies;
};

/// Applies what a Witness or a Proxy says about an entity, and returns the answer that it calls
/// for.
std::optional<Message> apply_to_view(ClientView& view, EntityId player, const Message& message,
                                     const Context& context);

}  // namespace ghostsim::bigworld
