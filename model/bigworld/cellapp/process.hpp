#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// A CellApp as a process among others: its heartbeat, and what it is told of their lives and its
// own.
namespace ghostsim::bigworld {

void send_heartbeat(Turn& turn);
/// Those that are not for its Vitals.
void on_datagram(Turn& turn, NodeId from, const Packet& packet);
/// A message about no entity and no space. It can run scripts.
void on_process_message(Turn& turn, NodeId from, const Message& message);
/// MGR-13
void stop_ticking(Turn& turn);

}  // namespace ghostsim::bigworld
