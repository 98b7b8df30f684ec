#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// A ghost's life: creation, the messages from its real, destruction. All but the counter test can
// run scripts.

namespace ghostsim::bigworld {

/// A live `createGhost` (CRE-2 to CRE-4).
void on_create_ghost(Turn& turn, NodeId from, const Message& message);

/// The id must be free.
void create_ghost(Turn& turn, NodeId from, const Message& message);

/// Any GHOST_ONLY message but `onload`, once dispatch has let it through.
void apply_to_ghost(Turn& turn, NodeId from, Entity& ghost, const Message& message);

bool passes_counter_test(const Turn& turn, const Entity& ghost, const GhostSetReal& set_real);

/// DES-2. `cause` is empty when the real asked for it.
void destroy_ghost(Turn& turn, Entity& ghost, std::string_view cause);

}  // namespace ghostsim::bigworld
