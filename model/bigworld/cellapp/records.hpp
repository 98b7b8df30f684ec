#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// The bookkeeping around a CellApp's entity records. Nothing here runs a script.

namespace ghostsim::bigworld {

Entity& add_record(Turn& turn, EntityId id, SpaceId space, Replica replica);
void remove_record(Turn& turn, Entity& entity);

/// Stops the engine if there is none (INV-12).
Cell& cell_of(const Turn& turn, const Entity& entity);

/// How many records are fetched at once. Fewer than this stay in the cache anyway.
inline constexpr std::size_t fetch_batch_size = 16;
/// Brings those that are here into the processor's cache, with the checkers' books on them.
void fetch_records(const Turn& turn, std::span<const EntityId> ids);

void join_reals(Turn& turn, const Entity& entity);
void leave_reals(Turn& turn, const Entity& entity);

/// `other` is where it comes from or goes to, if it moves.
void report_real_gained(const Turn& turn, const Entity& entity, std::string_view cause,
                        NodeId other);
/// `bytes` is the size of the offload stream, if the real moves.
void report_real_lost(const Turn& turn, const Entity& entity, std::string_view cause, NodeId other,
                      std::size_t bytes = 0);

}  // namespace ghostsim::bigworld
