#pragma once

#include <ghostsim/model/bigworld/baseapp/state.hpp>

// A Base and its client (BASE-11 to BASE-14).
namespace ghostsim::bigworld {

/// It can run scripts.
void receive_from_client(const BaseTurn& turn, NodeId from, const Packet& packet);
/// Whether a message from the real is for the Proxy or its client.
bool is_from_witness(const Message& message);
/// It can run scripts.
void on_witness_message(const BaseTurn& turn, NodeId from, const Message& message);

void note_cell_gained(const BaseTurn& turn);
/// `news` has the client drop its entities and ask for them again.
void note_channel_reset(const BaseTurn& turn, Body news);
/// Returns what stays on the old BaseApp until the client has acknowledged it.
Proxy hand_client_over(const BaseTurn& turn, NodeId heir);
void take_client_over(const BaseTurn& turn);
/// The Base has been loaded. It can run scripts.
void admit_waiting_client(const BaseTurn& turn);
/// Without a word to any script.
void log_client_off(const BaseTurn& turn);

/// It can run scripts.
void tick_proxy(const BaseTurn& turn);
void flush_proxy(const BaseTurn& turn);

}  // namespace ghostsim::bigworld
