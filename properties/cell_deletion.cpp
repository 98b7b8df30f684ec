#include <algorithm>

#include <ghostsim/properties/cell_deletion.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {

void CellDeletion::Cell::enter(Stage next, Time now) {
    // Acknowledgements survive a revival (DEL-8), but not the cell.
    if (stage == Stage::deleted) {
        acks.clear();
    }
    stage = next;
    since.value = now;
}

void CellDeletion::Cell::await(NodeId peer, std::int64_t count) {
    Acks& entry = ensure_entry(acks, &Acks::peer, peer);
    entry.awaited += count;
    if (entry.awaited == 0) {
        erase_entry(acks, entry);
    }
}

void CellDeletion::on(const Fact& fact, const Census& census, const Report& report) {
    switch (fact.event) {
        case Event::send:
            inbound_.on_send(fact, census);
            break;
        case Event::receive:
            inbound_.on_receive(fact);
            break;
        case Event::real_gain:
            inbound_.on_gain(fact);
            check_entry(fact, report);
            break;
        case Event::ghost_store:
            inbound_.on_store(fact, census);
            break;
        case Event::ghost_play:
        case Event::ghost_discard:
            inbound_.on_unstore(fact);
            break;
        case Event::rest:
        case Event::deadline:
            check_at_rest(fact.t, census, report);
            break;
        default:
            on_app_fact(fact, census, report);
            break;
    }
}

void CellDeletion::on_app_fact(const Fact& fact, const Census& census, const Report& report) {
    if (fact.node == no_node) {
        return;
    }
    App& app = apps_.edit(fact.node);
    if (fact.event == Event::deferred_add) {
        ++app.deferred;
        return;
    }
    if (fact.event == Event::deferred_run) {
        app.deferred = std::max<std::int64_t>(app.deferred - 1, 0);
        return;
    }
    if (fact.event == Event::node_crash) {
        app = {};
        inbound_.on_crash(fact.node);
        return;
    }
    if (fact.event == Event::death_notice) {
        for (Cell& cell : app.cells) {
            if (const Acks* acks = find_by(cell.acks, &Acks::peer, fact.peer)) {
                erase_entry(cell.acks, *acks);  // DEATH-10
            }
        }
        inbound_.on_parting(fact.node, fact.peer);
        return;
    }
    Cell& cell = ensure_entry(app.cells, &Cell::space, fact.space);
    switch (fact.event) {
        case Event::cell_add:
            cell.enter(Stage::in_use, fact.t);
            break;
        case Event::cell_retire:
            if (cell.stage != Stage::removed) {
                cell.enter(Stage::retired, fact.t);
            }
            break;
        case Event::cell_remove:
            cell.enter(Stage::removed, fact.t);
            for (const NodeId peer : fact.awaiting) {
                cell.await(peer, 1);
            }
            break;
        case Event::cell_ack:
            cell.await(fact.peer, -1);
            break;
        default:
            check_deletion(fact, cell, census, report);
            cell.enter(Stage::deleted, fact.t);
            break;
    }
}

// Whatever the messages are called, what arrives after the deletion was still bound for the cell.
// A teleport may arrive in the space that it left, and be put into its new one by an update.
void CellDeletion::check_entry(const Fact& fact, const Report& report) const {
    if (fact.node == no_node || fact.space == no_space || fact.name == cause::teleport) {
        return;
    }
    const Cell* const cell = find_by(apps_[fact.node].cells, &Cell::space, fact.space);
    if (cell != nullptr && cell->stage == Stage::deleted) {
        report.violation(
            "entered-deleted", fact,
            "The real of {} entered the cell of {} on {} at {}, but that was deleted at "
            "{}.",

            fact.entity, fact.space, fact.node, fact.t, cell->since.value);
    }
}

void CellDeletion::check_deletion(const Fact& fact, const Cell& cell, const Census& census,
                                  const Report& report) const {
    if (cell.stage != Stage::removed) {
        report.violation("not-removed", fact,
                         "{} deleted its cell of {} at {}, but the manager had not removed it.",
                         fact.node, fact.space, fact.t);
    } else if (const auto resident = resident_of(fact.node, fact.space, census)) {
        report.violation("not-empty", {resident->entity, fact.node, fact.t},
                         "{} deleted its cell of {} at {}, but the {} of {} was still in it.",
                         fact.node, fact.space, fact.t, resident->role, resident->entity);
    } else if (const NodeId peer = first_awaited(cell); peer != no_node) {
        report.violation("not-acknowledged", fact,
                         "{} deleted its cell of {} at {}, but should have waited for {} to "
                         "acknowledge the removal.",
                         fact.node, fact.space, fact.t, peer);
    } else if (apps_[fact.node].deferred > 0) {
        report.violation("deferred-left", fact,
                         "{} deleted its cell of {} at {}, but should have run its deferred "
                         "messages first.",
                         fact.node, fact.space, fact.t);
    } else if (const auto sent = inbound_.on_the_wire(fact.node, fact.space)) {
        report.violation("message-inbound", fact,
                         "{} deleted its cell of {} at {}, but the {} that {} had sent to it was "
                         "still on the way.",
                         fact.node, fact.space, fact.t, sent->message, sent->sender);
    } else if (const auto stored = inbound_.stored(fact.node, fact.space)) {
        report.violation("onload-stored", {stored->entity, fact.node, fact.t},
                         "{} deleted its cell of {} at {}, but the real of {} was waiting to "
                         "enter it, in a stored {} from {}.",
                         fact.node, fact.space, fact.t, stored->entity, stored->message,
                         stored->sender);
    }
}

void CellDeletion::check_at_rest(Time now, const Census& census, const Report& report) const {
    apps_.for_each([&](NodeId node, const App& app) {
        for (const Cell& cell : app.cells) {
            if (cell.stage == Stage::retired || cell.stage == Stage::removed) {
                check_overdue(node, cell, now, census, report);
            }
        }
    });
}

void CellDeletion::check_overdue(NodeId node, const Cell& cell, Time now, const Census& census,
                                 const Report& report) const {
    const std::string_view stage = cell.stage == Stage::removed ? "removed" : "retired";
    if (const auto resident = resident_of(node, cell.space, census)) {
        // Under manual placement nothing but a step takes an entity out.
        if (placement_ != Placement::manual) {
            report.violation("never-emptied", {resident->entity, node, now},
                             "The cell of {} on {} was {} at {} and should be gone by {}, but the "
                             "{} of {} is still in it.",
                             cell.space, node, stage, cell.since.value, now, resident->role,
                             resident->entity);
        }
    } else if (const NodeId peer = first_awaited(cell); peer != no_node) {
        report.violation("never-acknowledged", {no_entity, node, now},
                         "The cell of {} on {} was {} at {} and should be gone by {}, but still "
                         "awaits an acknowledgement from {}.",
                         cell.space, node, stage, cell.since.value, now, peer);
    } else {
        report.violation("never-deleted", {no_entity, node, now},
                         "The cell of {} on {} was {} at {} and should be gone by {}, since it is "
                         "empty and no acknowledgement is outstanding.",
                         cell.space, node, stage, cell.since.value, now);
    }
}

std::optional<CellDeletion::Resident> CellDeletion::resident_of(NodeId node, SpaceId space,
                                                                const Census& census) const {
    // An entity whose space the log leaves out can be placed only if the node has no other cell.
    const bool is_only_cell = std::ranges::all_of(apps_[node].cells, [&](const Cell& cell) {
        return cell.space == space || cell.stage == Stage::deleted;
    });
    const auto is_inside = [&](SpaceId other) {
        return other == space || (other == no_space && is_only_cell);
    };
    std::optional<Resident> found;
    census.for_each([&](EntityId id, const Whereabouts& entity) {
        if (found) {
            return;
        }
        const Ghost* ghost = entity.ghost_on(node);
        if (entity.is_real_on(node) && is_inside(entity.space)) {
            found = Resident{id, "real"};
        } else if (ghost != nullptr && census.logs_ghosts() && is_inside(ghost->space)) {
            found = Resident{id, "ghost"};
        }
    });
    return found;
}

NodeId CellDeletion::first_awaited(const Cell& cell) {
    const auto found =
        std::ranges::find_if(cell.acks, [](const Acks& acks) { return acks.awaited > 0; });
    return found == cell.acks.end() ? no_node : found->peer;
}

}  // namespace ghostsim::properties
