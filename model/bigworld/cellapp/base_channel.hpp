#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// The CellApp's end of each entity's channel to its Base. For an entity without a Base these do
// nothing.

namespace ghostsim::bigworld {

/// Writes to the channel, for a delayed send (CHAN-3).
void post_to_base(Turn& turn, Entity& entity, Message message);
void send_to_base(Turn& turn, Entity& entity);
void announce_current_cell(Turn& turn, Entity& entity);

/// CHAN-20. It can run scripts.
void receive_from_base(Turn& turn, NodeId source, const Packet& packet);

/// Handles what the channel has released, for as long as the entity is real here (CHAN-13). It
/// can run scripts.
void dispatch_from_base(Turn& turn, EntityHandle handle);

void prepare_base_channel_to_move(Turn& turn, Entity& entity);
void condemn_base_channel(Turn& turn, Entity& entity);

/// `onWindowOverflow` (CHAN-9). It can run scripts.
void report_window_overflow(Turn& turn, Entity& entity);

// For the timers.
void send_delayed_to_bases(Turn& turn);
void resend_to_bases(Turn& turn);
void sweep_condemned(Turn& turn);

}  // namespace ghostsim::bigworld
