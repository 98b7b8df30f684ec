#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// Storing ghost messages and playing them back (BUF-3 to BUF-10).

namespace ghostsim::bigworld {

void store(Turn& turn, NodeId from, const Message& message);
void delay(Turn& turn, NodeId from, StoredMessage start);

/// Replays the sender's next subsequence. It can run scripts, and further playbacks (BUF-9).
void play_subsequence(Turn& turn, EntityId id, NodeId sender);

/// After a record was destroyed. The id may be alive again afterwards, even real (DES-2).
void play_new_lifespan(Turn& turn, EntityId id);

}  // namespace ghostsim::bigworld
