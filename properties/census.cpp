#include <utility>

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
    entity.vehicle = no_entity;
    entity.seat.reset();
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
    entity.is_exposed = false;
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

/// An orderly retirement excuses no loss.
void note_crash(Whereabouts& entity, const Fact& crash, bool is_orderly) {
    remove_ghost(entity, crash.node);
    if (entity.base.host == crash.node) {
        entity.base.host = no_node;
    }
    if (entity.is_real_on(crash.node)) {
        entity.life = entity.has_base || is_orderly ? Life::vanished : Life::destroyed;
        entity.since.value = crash.t;
    }
    const bool is_involved = entity.host == crash.node ||
                             (entity.life == Life::moving && entity.destination == crash.node);
    entity.is_exposed = entity.is_exposed || (is_involved && !is_orderly);
}

}  // namespace

bool Whereabouts::is_renumbered_by(const Fact& gain) const {
    return !is_move(gain) && gain.version <= version;
}

bool Census::may_be_lost(const Whereabouts& entity) const {
    const auto is_dormant = [&](NodeId node) { return health_[node].is_dormant; };
    return entity.is_exposed || is_dormant(entity.host) ||
           (entity.life == Life::moving && is_dormant(entity.destination));
}

NodeId Census::newly_failed(const Fact& fact) const {
    if (fact.event == Event::node_crash) {
        const bool is_orderly = fact.name == reason::retired || fact.name == reason::shutdown;
        return is_orderly || health_[fact.node].has_failed ? no_node : fact.node;
    }
    // Any other declaration follows a crash.
    const bool is_by_silence = fact.event == Event::death_declare && fact.name == reason::timeout;
    return is_by_silence && !health_[fact.peer].is_down && !health_[fact.peer].has_failed
               ? fact.peer
               : no_node;
}

void Census::on_base(Whereabouts& entity, const Fact& fact) {
    BaseStanding& base = entity.base;
    health_.edit(fact.node).is_base_app = true;
    if (fact.event == Event::base_leave) {
        base.life =
            health_[fact.peer].has_failed ? BaseStanding::Life::gone : BaseStanding::Life::moving;
        base.destination = fact.peer;
    } else if (fact.event == Event::base_arrive) {
        if (fact.name != reason::offload) {
            entity.creator = no_node;
        }
        if (fact.name == reason::create) {
            give_up(entity);
        }
        base = {BaseStanding::Life::here, fact.node, no_node,
                fact.name == reason::restore || (fact.name == reason::offload && base.is_behind)};
    }
}

void Census::on_process(const Fact& fact) {
    if (const NodeId failed = newly_failed(fact); failed != no_node) {
        health_.edit(failed).has_failed = true;
        health_.edit(failed).has_retired = false;
        entities_.edit_each([&](Whereabouts& entity) {
            if (entity.base.depends_on(failed)) {
                entity.base.life = BaseStanding::Life::gone;
            }
        });
    }
    if (fact.event == Event::death_declare || fact.event == Event::callback) {
        return;
    }
    if (fact.event == Event::node_fence && fact.peer != no_node) {
        health_.edit(fact.peer).is_fenced = true;
        const Fact end{.t = fact.t, .node = fact.peer};
        entities_.edit_each([&](Whereabouts& entity) { note_crash(entity, end, false); });
    } else if (fact.event == Event::space_shutdown) {
        insert_sorted(gone_spaces_, fact.space);
    } else if (fact.event == Event::death_notice && fact.peer != no_node) {
        health_.edit(fact.peer).has_died = true;
        if (health_[fact.peer].has_retired) {
            return;
        }
        logged_.insert(fact.event);
        // It may have been sent after the crash, even to a successor of the same name.
        entities_.edit_each([&](Whereabouts& entity) {
            entity.is_exposed =
                entity.is_exposed || (entity.life == Life::moving && entity.host == fact.node &&
                                      entity.destination == fact.peer);
        });
    } else if (fact.event == Event::node_crash && fact.node != no_node) {
        Health& health = health_.edit(fact.node);
        health.is_down = health.has_died = true;
        health.is_dormant = false;
        health.has_retired = !health.has_failed;
        const bool is_orderly = health.has_retired && fact.name == reason::retired;
        entities_.edit_each([&](Whereabouts& entity) { note_crash(entity, fact, is_orderly); });
    } else if (fact.node != no_node) {
        if (fact.event == Event::node_start) {
            health_.edit(fact.node).is_down = health_.edit(fact.node).has_failed = false;
            health_.edit(fact.node).is_fenced = false;
        }
        health_.edit(fact.node).is_dormant =
            fact.event == Event::node_pause || fact.event == Event::lease_expire;
    }
}

// A script has been told that there is no cell entity, so none is owed.
void Census::give_up(Whereabouts& entity) const {
    if (entity.life != Life::unborn && may_be_lost(entity)) {
        entity.life = Life::destroyed;
    }
}

void Census::on(const Fact& fact) {
    if (fact.entity == no_entity) {
        on_process(fact);
        return;
    }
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
            entity.space = fact.space == no_space ? entity.space : fact.space;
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
            entity.has_base = true;
            entity.creator = fact.node;
            entity.creation_asked.value = fact.t;
            break;
        case Event::callback:
            logged_.insert(fact.event);
            if (fact.name == callback::on_create_cell_failure) {
                entity.creator = no_node;
                give_up(entity);
            }
            break;
        case Event::base_backup:
        case Event::base_leave:
        case Event::base_arrive:
            on_base(entity, fact);
            break;
        case Event::base_destroy:
            if (entity.base.life != BaseStanding::Life::unknown) {
                entity.base = {BaseStanding::Life::destroyed, fact.node};
            }
            break;
        case Event::backup_keep:
            entity.base.is_behind = false;
            break;
        case Event::base_reset:
            entity.is_exposed = std::exchange(entity.base.is_behind, false) || entity.is_exposed;
            if ((fact.name == reason::space_gone && contains(gone_spaces_, fact.space)) ||
                fact.name == reason::no_cell) {
                give_up(entity);
            }
            break;
        case Event::ghost_discard:
            // The ghost that it needs waits for what a dead CellApp never sent.
            entity.is_exposed = entity.is_exposed || (fact.name == message::onload &&
                                                      logged_.contains(Event::death_notice));
            break;
        default:
            definitions_.edit(fact.entity).on(fact);
            break;
    }
}

}  // namespace ghostsim::properties
