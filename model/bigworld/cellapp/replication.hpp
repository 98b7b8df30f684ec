#pragma once

#include <ghostsim/model/bigworld/cellapp/turn.hpp>

// The real's side of ghosting: its haunts, and the changes that it writes to them (UPD-1). Nothing
// here runs a script.

namespace ghostsim::bigworld {

bool has_haunt(const Entity& entity, NodeId app);

template <class Kind>
void post_to_haunts(Turn& turn, const Entity& entity, const Kind& body) {
    for (const Haunt& haunt : entity.real->haunts) {
        turn.post(haunt.app, {entity.id, body});
    }
}

/// Notes a ghost that exists, or that another message will create.
void add_haunt(Turn& turn, Entity& entity, NodeId app);

void create_ghost_on(Turn& turn, Entity& entity, NodeId app);
/// Without a word to the ghost.
void drop_haunt(const Turn& turn, Entity& entity, NodeId app);
/// It need not be a haunt (OFF-9).
void delete_ghost_on(Turn& turn, Entity& entity, NodeId app);
void delete_all_ghosts(Turn& turn, Entity& entity);

/// For the facts, which leave out a position that a teleport has yet to set.
std::optional<Point> known_position(const Entity& entity);
/// Starts a new version after a change to the replicated state, and tells no ghost.
Version note_change(const Turn& turn, Entity& entity);

void replicate_position(Turn& turn, Entity& entity, Point position);
void replicate_base_address(Turn& turn, Entity& entity, NodeId base);
void replicate_vehicle(Turn& turn, Entity& entity);
void set_property(Turn& turn, Entity& entity, PropertyId id, const Value& value);
void set_volatile(Turn& turn, Entity& entity, bool is_volatile);

/// Creates or updates the controller in that slot, or without a state deletes it.
void set_ghost_controller(Turn& turn, Entity& entity, std::uint16_t slot,
                          std::optional<std::int32_t> state);

}  // namespace ghostsim::bigworld
