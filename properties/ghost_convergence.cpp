#include <ghostsim/properties/ghost_convergence.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {
namespace {

sim::Link link_of(const Fact& fact) {
    return {.from = fact.peer, .to = fact.node};
}

void check_up_to_date(EntityId id, const Whereabouts& entity, Time now, const Report& report) {
    for (const Ghost& ghost : entity.ghosts) {
        if (ghost.version != no_version && ghost.version < entity.version) {
            report.violation("stale-version", {id, ghost.node, now},
                             "At {} the ghost of {} on {} is stuck at version {}, though the real "
                             "on {} has version {}.",
                             now, id, ghost.node, ghost.version, entity.host, entity.version);
        } else if (ghost.version == entity.version && ghost.state != 0 && entity.state != 0 &&
                   ghost.state != entity.state) {
            report.violation("wrong-state", {id, ghost.node, now},
                             "At {} the state of the ghost of {} on {} differs from that of the "
                             "real on {}, though both have version {}.",
                             now, id, ghost.node, entity.host, entity.version);
        }
    }
}

void check_no_ghost(EntityId id, const Whereabouts& entity, Time now, const Report& report) {
    if (entity.ghosts.empty()) {
        return;
    }
    const NodeId node = entity.ghosts.front().node;
    if (entity.life == Life::destroyed) {
        report.violation("ghost-of-destroyed", {id, node, now},
                         "At {} {} still has a ghost of {}, which should have gone when the real "
                         "was destroyed on {} at {}.",
                         now, node, id, entity.host, entity.since.value);
    } else {
        report.violation("ghost-in-empty-world", {id, node, now},
                         "At {} {} still has a ghost of {}, though the world should be empty.", now,
                         node, id);
    }
}

}  // namespace

void GhostConvergence::on(const Fact& fact, const Census& census, const Report& report) {
    switch (fact.event) {
        case Event::real_gain:
            // The haunts of a real that died were never given up.
            if (!is_move(fact)) {
                pages_.edit(fact.entity).haunts.clear();
            }
            break;
        case Event::real_lose:
            pages_.edit(fact.entity).haunts.clear();
            break;
        case Event::node_crash:
            pages_.edit_each([&](Page& page) {
                erase_where(page.buffers,
                            [&](const Buffer& buffer) { return buffer.link.to == fact.node; });
            });
            break;
        case Event::haunt_add:
            logs_haunts_ = true;
            ensure_entry(pages_.edit(fact.entity).haunts, &Haunt::node, fact.peer).since.value =
                fact.t;
            break;
        case Event::haunt_remove:
            on_haunt_remove(fact);
            break;
        case Event::ghost_store:
            ++ensure_entry(pages_.edit(fact.entity).buffers, &Buffer::link, link_of(fact)).size;
            break;
        case Event::ghost_play:
        case Event::ghost_discard:
            on_unstore(fact);
            break;
        case Event::drained:
            check_drained(fact.t, census, report);
            break;
        default:
            check_at_rest(fact.t, census, report);
            break;
    }
}

void GhostConvergence::on_haunt_remove(const Fact& fact) {
    auto& haunts = pages_.edit(fact.entity).haunts;
    if (const Haunt* haunt = find_by(haunts, &Haunt::node, fact.peer)) {
        erase_entry(haunts, *haunt);
    }
}

void GhostConvergence::on_unstore(const Fact& fact) {
    auto& buffers = pages_.edit(fact.entity).buffers;
    if (Buffer* buffer = find_by(buffers, &Buffer::link, link_of(fact))) {
        if (--buffer->size == 0) {
            erase_entry(buffers, *buffer);
        }
    }
}

void GhostConvergence::check_at_rest(Time now, const Census& census, const Report& report) const {
    if (!census.logs_ghosts()) {
        return;
    }
    census.for_each([&](EntityId id, const Whereabouts& entity) {
        if (entity.life == Life::destroyed || entity.is_written_off()) {
            check_no_ghost(id, entity, now, report);
        } else if (entity.life == Life::real) {
            if (logs_haunts_) {
                check_haunts(id, entity, now, report);
            }
            check_up_to_date(id, entity, now, report);
        }
    });
}

void GhostConvergence::check_haunts(EntityId id, const Whereabouts& entity, Time now,
                                    const Report& report) const {
    const auto& haunts = pages_[id].haunts;
    for (const Ghost& ghost : entity.ghosts) {
        if (find_by(haunts, &Haunt::node, ghost.node) == nullptr) {
            report.violation("unknown-ghost", {id, ghost.node, now},
                             "At {} {} has a ghost of {} that the real on {} does not know of, so "
                             "nothing will update or delete it.",
                             now, ghost.node, id, entity.host);
        }
    }
    for (const Haunt& haunt : haunts) {
        if (entity.ghost_on(haunt.node) == nullptr) {
            report.violation("missing-ghost", {id, haunt.node, now},
                             "At {} {} has no ghost of {}, though the real on {} has had a haunt "
                             "there since {}.",
                             now, haunt.node, id, entity.host, haunt.since.value);
        }
    }
}

void GhostConvergence::check_drained(Time now, const Census& census, const Report& report) const {
    if (census.logs_ghosts()) {
        census.for_each([&](EntityId id, const Whereabouts& entity) {
            check_no_ghost(id, entity, now, report);
        });
    }
    pages_.for_each([&](EntityId id, const Page& page) {
        for (const Buffer& buffer : page.buffers) {
            report.violation("leaked-buffer", {id, buffer.link.to, now},
                             "At {}, with every entity destroyed, {} still stores {} ghost {} for "
                             "{} from {} that nothing will ever play.",
                             now, buffer.link.to, buffer.size,
                             buffer.size == 1 ? "message" : "messages", id, buffer.link.from);
        }
    });
}

}  // namespace ghostsim::properties
