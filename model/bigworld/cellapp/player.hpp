#pragma once

#include <vector>

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// A real and its own client. Those that take a real without a Witness do nothing.
namespace ghostsim::bigworld {

/// AOI-22. It can run scripts.
void stop_witness(Turn& turn, Entity& entity);
void on_enable_witness(Turn& turn, Entity& entity, bool enables);
/// AOI-7
void on_request_entity_update(const Turn& turn, Entity& entity, EntityId subject);
/// The client's movement input (AOI-24).
void on_avatar_update(Turn& turn, Entity& entity, const AvatarUpdate& update);

/// The server has moved the entity, and its client must follow before it has a say again.
void correct_client(const Turn& turn, Entity& entity);
/// Outside an update. It leaves with the next one, at the cost of that one's budget (AOI-15).
void send_at_once(const Turn& turn, Entity& entity, Message message);
/// Sends all that the Witness has written, and has the Proxy pass it on.
void flush_to_client(Turn& turn, Entity& entity);

Shared<Portrait> portrait_of(const Turn& turn, const Entity& entity,
                             std::vector<Property> properties);

}  // namespace ghostsim::bigworld
