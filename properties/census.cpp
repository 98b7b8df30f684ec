#include <ghostsim/properties/census.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {
namespace {

void remove_ghost(Whereabouts& entity, NodeId node) {
    if (const Ghost* ghost = entity.ghost_on(node)) {
        erase_entry(entity.ghosts, *ghost);
    }
}

void put_ghost(Whereabouts& entity, const Ghost& ghost) {
    ensure_entry(entity.ghosts, &Ghost::node, ghost.node) = ghost;
}

/// In a log without `update`, moves are the only news of a later version.
void catch_up(Whereabouts& entity, const Fact& fact) {
    if (fact.version > entity.version) {
        entity.version = fact.version;
        entity.state = fact.state;
    }
}

void begin_life(Whereabouts& entity, const Fact& gain) {
    if (entity.is_renumbered_by(gain)) {
        for (Ghost& ghost : entity.ghosts) {
            ghost.version = no_version;
            ghost.state = 0;
        }
    }
    entity.creator = no_node;
    entity.first_version = gain.version;
    entity.version = gain.version;
    entity.state = gain.state;
}

void gain_real(Whereabouts& entity, const Fact& fact) {
    entity.space = fact.space;
    if (is_move(fact)) {
        const Ghost* ghost = entity.ghost_on(fact.node);
        if (ghost != nullptr && fact.space == no_space) {
            entity.space = ghost->space;
        }
        catch_up(entity, fact);
    } else {
        begin_life(entity, fact);
    }
    remove_ghost(entity, fact.node);
    entity.at = fact.at;
    entity.life = Life::real;
    entity.host = fact.node;
    entity.destination = no_node;
    entity.since.value = fact.t;
}

void lose_real(Whereabouts& entity, const Fact& fact) {
    catch_up(entity, fact);
    const bool moves = is_move(fact);
    if (moves) {
        put_ghost(entity, {fact.node, entity.space, entity.version, entity.state});
    }
    // Of two reals, the one that is left keeps the entity alive.
    if (entity.life == Life::real && entity.host != fact.node) {
        return;
    }
    if (moves) {
        entity.life = Life::moving;
        entity.destination = fact.peer;
    } else {
        entity.life = fact.name == cause::destroy ? Life::destroyed : Life::vanished;
        entity.vehicle = no_entity;
        entity.seat.reset();
    }
    entity.host = fact.node;
    entity.since.value = fact.t;
}

void update_ghost(Whereabouts& entity, const Fact& fact) {
    Ghost* ghost = find_by(entity.ghosts, &Ghost::node, fact.node);
    if (ghost == nullptr) {
        put_ghost(entity, {fact.node, fact.space, fact.version, fact.state});
    } else if (ghost->version != no_version) {
        // A ghost without a version may belong to an abandoned numbering, so it never gets one.
        ghost->version = fact.version;
        ghost->state = fact.state;
    }
}

}  // namespace

bool Whereabouts::is_renumbered_by(const Fact& gain) const {
    return !is_move(gain) && gain.version <= version;
}

void Census::on(const Fact& fact) {
    Whereabouts& entity = entities_.edit(fact.entity);
    switch (fact.event) {
        case Event::real_gain:
            logged_.insert(fact.event);
            gain_real(entity, fact);
            break;
        case Event::real_lose:
            lose_real(entity, fact);
            break;
        case Event::update:
            logged_.insert(fact.event);
            entity.version = fact.version;
            entity.state = fact.state;
            entity.at = fact.at;
            break;
        case Event::vehicle_board:
        case Event::vehicle_leave:
            entity.vehicle = fact.event == Event::vehicle_board ? fact.other : no_entity;
            entity.seat = fact.at;
            break;
        case Event::ghost_create:
            logged_.insert(fact.event);
            put_ghost(entity, {fact.node, fact.space, fact.version, fact.state});
            break;
        case Event::ghost_update:
            update_ghost(entity, fact);
            break;
        case Event::ghost_delete:
            remove_ghost(entity, fact.node);
            break;
        case Event::base_create:
            entity.creator = fact.node;
            entity.creation_asked.value = fact.t;
            break;
        case Event::callback:
            logged_.insert(fact.event);
            if (fact.name == callback::on_create_cell_failure) {
                entity.creator = no_node;
            }
            break;
        default:
            definitions_.edit(fact.entity).on(fact);
            break;
    }
}

}  // namespace ghostsim::properties
