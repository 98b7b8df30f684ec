#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// Which handler gets a message that is about one Base. Both can run scripts.
namespace ghostsim::bigworld {

/// From an addressed channel. The Base need not be here.
void on_base_message(BaseApp& app, NodeId from, const Message& message, const Context& context);
/// From the entity's own channel.
void receive_from_real(const BaseTurn& turn, NodeId from, const Packet& packet);

}  // namespace ghostsim::bigworld
