#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/model/bigworld/cellapp/aoi.hpp>
#include <ghostsim/model/bigworld/cellapp/player.hpp>

namespace ghostsim::bigworld {
namespace {

// AOI-2, AOI-4
bool is_in_range(const Turn& turn, const Entity& viewer, const Entity& seen) {
    const EntitySpec& spec = turn.settings().spec_of(seen.id);
    return seen.id != viewer.id && !spec.is_server_only && seen.space == viewer.space &&
           is_within_square(seen.indexed_at, viewer.indexed_at,
                            viewer.real->witness->radius + spec.appeal_radius);
}

void report_rule(const Turn& turn, EntityId viewer, const EntityCache& entry) {
    const std::string_view unless_withheld = entry.is_pinned ? flags::pinned : flags::none;
    turn.report({.event = Event::witness_rule,
                 .entity = entry.id,
                 .route = entry.is_withheld ? flags::withheld : unless_withheld,
                 .other = viewer});
}

// AOI-8
void test_revived(const Turn& turn, EntityCache& entry, const Entity& seen) {
    turn.reach(Probe::entry_revived);
    if (entry.is_updatable() && has_missed_events(turn, entry, seen)) {
        entry.handshake = Handshake::refresh;
    }
}

/// AOI-5. `reason` is one of the two that keep an entry from being gone.
void admit(Turn& turn, Entity& viewer, const Entity& seen, bool EntityCache::* reason) {
    Witness& witness = *viewer.real->witness;
    EntityCache* entry = find_entry(witness, seen.id);
    if (entry == nullptr) {
        const auto place = std::ranges::lower_bound(witness.entries, seen.id, {}, &EntityCache::id);
        entry =
            &*witness.entries.insert(place, {.id = seen.id, .priority = lowest_priority(witness)});
    }
    const bool was_gone = entry->is_gone();
    entry->*reason = true;
    if (was_gone) {
        if (entry->handshake != Handshake::enter_pending) {
            test_revived(turn, *entry, seen);
        }
        turn.notices.push_back({viewer.id, callback::on_entered_aoi, seen.id});
    }
}

void dismiss(Turn& turn, const Entity& viewer, EntityCache& entry, bool EntityCache::* reason) {
    if (std::exchange(entry.*reason, false) && entry.is_gone()) {
        turn.notices.push_back({viewer.id, callback::on_left_aoi, entry.id});
    }
}

void dismiss(Turn& turn, Entity& viewer, EntityId id) {
    if (EntityCache* entry = find_entry(*viewer.real->witness, id)) {
        dismiss(turn, viewer, *entry, &EntityCache::is_in_range);
    }
}

void unpin(Turn& turn, Entity& viewer, EntityId id) {
    if (EntityCache* entry = find_entry(*viewer.real->witness, id);
        entry != nullptr && entry->is_pinned) {
        dismiss(turn, viewer, *entry, &EntityCache::is_pinned);
        report_rule(turn, viewer.id, *entry);
    }
}

/// Calls `visit(id, position)` for each Witness that could see this entity, if it were at `at`.
template <class Visit>
void visit_viewers(const Turn& turn, const Entity& entity, Point at, const Visit& visit) {
    const Sightlines& sightlines = turn.app.sightlines;
    const Distance reach = sightlines.radius_max + turn.settings().spec_of(entity.id).appeal_radius;
    sightlines.viewers.visit_within(entity.space, square_around(at, reach), visit);
}

void review(Turn& turn, Entity& viewer, const Entity& seen) {
    if (is_in_range(turn, viewer, seen)) {
        admit(turn, viewer, seen, &EntityCache::is_in_range);
    } else {
        dismiss(turn, viewer, seen.id);
    }
}

void look_around(Turn& turn, Entity& viewer) {
    Witness& witness = *viewer.real->witness;
    for (EntityCache& entry : witness.entries) {
        if (entry.is_in_range && !is_in_range(turn, viewer, *turn.find(entry.id))) {
            dismiss(turn, viewer, entry, &EntityCache::is_in_range);
        }
    }
    const Rect area =
        square_around(viewer.indexed_at, witness.radius + turn.settings().appeal_radius_max);
    turn.app.sightlines.entities.visit_within(viewer.space, area, [&](EntityId id, Point) {
        const EntityCache* entry = find_entry(witness, id);
        if (entry == nullptr || !entry->is_in_range) {
            review(turn, viewer, *turn.find(id));
        }
    });
}

/// As `look_around`, but only at the rim, where something can have changed.
void look_after_step(Turn& turn, Entity& viewer, Point from) {
    const Distance radius = viewer.real->witness->radius;
    const Rect unchanged = near_both(from, viewer.indexed_at, radius);
    const auto visit_rim = [&](Point centre, const auto& visit) {
        const Rect area = square_around(centre, radius + turn.settings().appeal_radius_max);
        turn.app.sightlines.entities.visit_within(viewer.space, area, [&](EntityId id, Point at) {
            if (!is_within(at, unchanged)) {
                visit(*turn.find(id));
            }
        });
    };
    std::vector<EntityId> left;
    visit_rim(from, [&](const Entity& seen) {
        if (!is_in_range(turn, viewer, seen)) {
            left.push_back(seen.id);
        }
    });
    std::ranges::sort(left);
    for (const EntityId id : left) {
        dismiss(turn, viewer, id);
    }
    visit_rim(viewer.indexed_at, [&](const Entity& seen) { review(turn, viewer, seen); });
}

void note_radius(Sightlines& sightlines, Distance radius) {
    sightlines.radius_min = std::min(sightlines.radius_min, radius);
    sightlines.radius_max = std::max(sightlines.radius_max, radius);
}

/// AOI-19. False if the entry goes.
bool rebuild(Turn& turn, Entity& viewer, EntityCache& entry) {
    const Entity* seen = turn.find(entry.id);
    if (seen == nullptr) {
        turn.reach(Probe::entry_absent_on_arrival);
        if (entry.handshake != Handshake::enter_pending && turn.keeps(Switch::leave_when_absent)) {
            send_at_once(turn, viewer, {entry.id, LeaveAoi{}});
            turn.notices.push_back({viewer.id, callback::on_left_aoi_id, entry.id});
        }
        report_rules_ended(turn, viewer.id, entry);
        return false;
    }
    if (!turn.keeps(Switch::stream_cursors)) {
        entry.cursor = seen->replica.last_event;
    }
    entry.is_in_range = is_in_range(turn, viewer, *seen);
    if (entry.is_gone()) {
        turn.notices.push_back({viewer.id, callback::on_left_aoi, entry.id});
    } else {
        test_revived(turn, entry, *seen);
    }
    if (entry.is_pinned) {
        turn.app.sightlines.pinners.insert(viewer.id);
    }
    return true;
}

}  // namespace

void note_appeared(Turn& turn, Entity& entity) {
    if (!turn.settings().has_clients) {
        return;
    }
    entity.history.trim_mark = entity.replica.last_event;  // AOI-11
    entity.indexed_at = entity.replica.position;
    turn.app.sightlines.entities.insert(entity.space, entity.indexed_at, entity.id);
    visit_viewers(turn, entity, entity.indexed_at,
                  [&](EntityId id, Point) { review(turn, *turn.find(id), entity); });
}

void note_moved(Turn& turn, Entity& entity) {
    if (!turn.settings().has_clients || entity.indexed_at == entity.replica.position) {
        return;
    }
    Sightlines& sightlines = turn.app.sightlines;
    const Point from = std::exchange(entity.indexed_at, entity.replica.position);
    const Point to = entity.indexed_at;
    sightlines.entities.move(entity.space, from, to, entity.id);
    if (entity.has_witness()) {
        sightlines.viewers.move(entity.space, from, to, entity.id);
        look_after_step(turn, entity, from);
    }
    const Rect unchanged = near_both(from, to, sightlines.radius_min);
    for (const Point at : {from, to}) {
        visit_viewers(turn, entity, at, [&](EntityId id, Point viewpoint) {
            if (!is_within(viewpoint, unchanged)) {
                review(turn, *turn.find(id), entity);
            }
        });
    }
}

void note_vanished(Turn& turn, const Entity& entity) {
    if (!turn.settings().has_clients) {
        return;
    }
    turn.app.sightlines.entities.erase(entity.space, entity.indexed_at, entity.id);
    visit_viewers(turn, entity, entity.indexed_at,
                  [&](EntityId id, Point) { dismiss(turn, *turn.find(id), entity.id); });
    for (const EntityId viewer : turn.app.sightlines.pinners) {
        unpin(turn, *turn.find(viewer), entity.id);
    }
}

void attach_witness(Turn& turn, Entity& viewer) {
    Sightlines& sightlines = turn.app.sightlines;
    Witness& witness = *viewer.real->witness;
    viewer.real->channel.set_paced(true);
    sightlines.witnesses.insert(viewer.id);
    sightlines.viewers.insert(viewer.space, viewer.indexed_at, viewer.id);
    note_radius(sightlines, witness.radius);
    for (EntityCache& entry : std::exchange(witness.entries, {})) {
        if (rebuild(turn, viewer, entry)) {
            witness.entries.push_back(std::move(entry));
        }
    }
    look_around(turn, viewer);
}

void detach_witness(Turn& turn, const Entity& viewer) {
    if (viewer.has_witness()) {
        Sightlines& sightlines = turn.app.sightlines;
        sightlines.witnesses.erase(viewer.id);
        sightlines.pinners.erase(viewer.id);
        sightlines.viewers.erase(viewer.space, viewer.indexed_at, viewer.id);
    }
}

// AOI-3
void set_aoi_radius(Turn& turn, Entity& viewer, Distance radius) {
    constexpr Distance least = metre / 10;
    radius = std::max(radius, least);
    if (turn.keeps(Switch::limit_aoi_radius)) {
        radius = std::min(radius, turn.settings().aoi_radius_max);
    }
    viewer.real->witness->radius = radius;
    note_radius(turn.app.sightlines, radius);
    turn.report({.event = Event::witness_range, .entity = viewer.id, .range = radius});
    look_around(turn, viewer);
}

Refusal withhold(const Turn& turn, Entity& viewer, EntityId id, bool is_withheld) {
    EntityCache* entry = find_entry(*viewer.real->witness, id);
    if (entry == nullptr) {
        return "the other entity is not in the area of interest";
    }
    entry->is_withheld = is_withheld;
    report_rule(turn, viewer.id, *entry);
    return std::nullopt;
}

Refusal pin(Turn& turn, Entity& viewer, EntityId id, bool is_pinned) {
    const Entity* seen = turn.find(id);
    if (seen == nullptr || seen == &viewer || turn.settings().spec_of(id).is_server_only) {
        return "only another entity that is on this CellApp, and not server-only, can be pinned";
    }
    if (!is_pinned) {
        unpin(turn, viewer, id);
        return std::nullopt;
    }
    turn.app.sightlines.pinners.insert(viewer.id);
    admit(turn, viewer, *seen, &EntityCache::is_pinned);
    report_rule(turn, viewer.id, *find_entry(*viewer.real->witness, id));
    return std::nullopt;
}

EntityCache* find_entry(Witness& witness, EntityId id) {
    const auto found = std::ranges::lower_bound(witness.entries, id, {}, &EntityCache::id);
    return found != witness.entries.end() && found->id == id ? &*found : nullptr;
}

std::int64_t lowest_priority(const Witness& witness) {
    std::optional<std::int64_t> lowest;
    for (const EntityCache& entry : witness.entries) {
        if (entry.handshake != Handshake::request_pending) {
            lowest = std::min(lowest.value_or(entry.priority), entry.priority);
        }
    }
    return lowest.value_or(0);
}

bool has_missed_events(const Turn& turn, const EntityCache& entry, const Entity& seen) {
    return entry.cursor < seen.history.trim_mark && turn.keeps(Switch::refresh_after_gap);
}

void report_rules_ended(const Turn& turn, EntityId viewer, const EntityCache& entry) {
    if (entry.is_withheld || entry.is_pinned) {
        report_rule(turn, viewer, {.id = entry.id});
    }
}

}  // namespace ghostsim::bigworld
