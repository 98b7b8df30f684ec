#include <algorithm>

#include <ghostsim/properties/log_words.hpp>
#include <ghostsim/properties/subsequence_order.hpp>

namespace ghostsim::properties {
namespace {

bool skips(std::int64_t before, std::int64_t after) {
    return before != no_version && after != no_version && after != before + 1;
}

bool is_unmade(std::int64_t version, const Whereabouts& entity, const Census& census) {
    return census.logs_updates() && entity.version != no_version && version > entity.version;
}

void check_update(const Fact& fact, const Whereabouts& entity, const Report& report) {
    if (skips(entity.version, fact.version)) {
        report.violation("real-skips-version", fact,
                         "The real of {} on {} made version {} at {}, but version {} was next.",
                         fact.entity, fact.node, fact.version, fact.t, entity.version + 1);
    }
}

void check_arrival(const Fact& fact, const Census& census, const Report& report) {
    const Whereabouts& entity = census[fact.entity];
    const Ghost* ghost = entity.ghost_on(fact.node);
    if ((fact.version != no_version && fact.version < entity.version) ||
        is_unmade(fact.version, entity, census)) {
        report.violation("real-from-old-version", fact,
                         "{} became real on {} at {} with version {}, but should have started "
                         "from version {}, the last on {}.",
                         fact.entity, fact.node, fact.t, fact.version, entity.version, entity.host);
    } else if (fact.version <= entity.version && fact.state != 0 && entity.state != 0 &&
               fact.state != entity.state) {
        report.violation("real-from-wrong-state", fact,
                         "{} became real on {} at {} with a state that differs from the one in "
                         "which it left {}.",
                         fact.entity, fact.node, fact.t, entity.host);
    } else if (ghost == nullptr && census.logs_ghosts()) {
        report.violation("real-without-ghost", fact,
                         "{} became real on {} by {} at {}, but there was no ghost there to "
                         "inherit its state from.",
                         fact.entity, fact.node, fact.name, fact.t);
    }
}

/// For a ghost that has just taken the version and state in `fact`.
void check_content(const Fact& fact, const VersionWindow& window, const Census& census,
                   const Report& report) {
    const Whereabouts& entity = census[fact.entity];
    if (is_unmade(fact.version, entity, census)) {
        report.violation("ghost-ahead-of-real", fact,
                         "The ghost of {} on {} took version {} at {}, but the real has only "
                         "reached version {}.",
                         fact.entity, fact.node, fact.version, fact.t, entity.version);
    } else if (window[fact.version].contradicts(fact.state)) {
        report.violation("ghost-with-wrong-state", fact,
                         "The ghost of {} on {} took version {} at {}, but its state differs from "
                         "the real's at that version.",
                         fact.entity, fact.node, fact.version, fact.t);
    }
}

void check_ghost_create(const Fact& fact, const VersionWindow& window, const Census& census,
                        const Report& report) {
    const Whereabouts& entity = census[fact.entity];
    const bool is_real = entity.is_real_on(fact.node);
    if (is_real || entity.ghost_on(fact.node) != nullptr) {
        report.violation("created-over-copy", fact,
                         "{} created a ghost of {} at {} over the {} that it already had, when it "
                         "should have waited for that to go.",
                         fact.node, fact.entity, fact.t, is_real ? "real" : "ghost");
    } else {
        check_content(fact, window, census, report);
    }
}

void check_ghost_update(const Fact& fact, const VersionWindow& window, const Census& census,
                        const Report& report) {
    const Ghost* ghost = census[fact.entity].ghost_on(fact.node);
    if (ghost == nullptr) {
        if (census.logs_ghosts()) {
            report.violation("update-without-ghost", fact,
                             "{} applied a ghost update for {} at {}, but has no ghost of it.",
                             fact.node, fact.entity, fact.t);
        }
        return;
    }
    if (ghost->version == no_version || fact.version == no_version) {
        return;
    }
    const NodeId maker = window[fact.version].maker;
    if (skips(ghost->version, fact.version)) {
        report.violation("update-out-of-order", fact,
                         "The ghost of {} on {} applied version {} from {} at {}, but version {} "
                         "was next.",
                         fact.entity, fact.node, fact.version, fact.peer, fact.t,
                         ghost->version + 1);
    } else if (maker != no_node && fact.peer != no_node && fact.peer != maker) {
        report.violation("update-from-wrong-owner", fact,
                         "The ghost of {} on {} applied version {} from {} at {}, but that "
                         "version was made on {}.",
                         fact.entity, fact.node, fact.version, fact.peer, fact.t, maker);
    } else {
        check_content(fact, window, census, report);
    }
}

}  // namespace

void SubsequenceOrder::on(const Fact& fact, const Census& census, const Report& report) {
    History& history = histories_.edit(fact.entity);
    switch (fact.event) {
        case Event::real_gain:
            on_gain(history, fact, census, report);
            break;
        case Event::update:
            check_update(fact, census[fact.entity], report);
            history.window.add(fact.version, fact.node, fact.state);
            break;
        case Event::haunt_add:
            history.logs_haunts = true;
            break;
        case Event::haunt_remove:
            on_haunt_remove(history, fact, census);
            break;
        case Event::ghost_create:
            check_ghost_create(fact, history.window, census, report);
            break;
        case Event::ghost_update:
            check_ghost_update(fact, history.window, census, report);
            break;
        case Event::ghost_delete:
            on_ghost_delete(history, fact, census, report);
            break;
        default:
            break;
    }
}

void SubsequenceOrder::anticipate(std::span<const EntityId> entities) const {
    for (const EntityId entity : entities) {
        __builtin_prefetch(&histories_[entity].window);
    }
    for (const EntityId entity : entities) {
        __builtin_prefetch(histories_[entity].window.next_entry());
    }
}

void SubsequenceOrder::on_gain(History& history, const Fact& fact, const Census& census,
                               const Report& report) {
    if (is_move(fact)) {
        check_arrival(fact, census, report);
        return;
    }
    if (census[fact.entity].is_renumbered_by(fact)) {
        history = {};
    }
    if (fact.version != no_version) {
        history.window.add(fact.version, fact.node, fact.state);
    }
}

void SubsequenceOrder::on_haunt_remove(History& history, const Fact& fact, const Census& census) {
    history.logs_haunts = true;
    if (history.endings.size() == endings_max) {
        history.forgotten_version = history.endings.front().version;
        history.endings.erase(history.endings.begin());
    }
    history.endings.push_back({fact.peer, census[fact.entity].version});
}

void SubsequenceOrder::on_ghost_delete(History& history, const Fact& fact, const Census& census,
                                       const Report& report) {
    const Ghost* ghost = census[fact.entity].ghost_on(fact.node);
    if (ghost == nullptr || !fact.name.empty()) {
        return;
    }
    const auto ending = std::ranges::find_if(history.endings, [&](const Ending& candidate) {
        return candidate.node == fact.node &&
               (candidate.version == ghost->version || candidate.version == no_version);
    });
    if (ending != history.endings.end()) {
        history.endings.erase(ending);
        return;
    }
    if (!history.logs_haunts || ghost->version <= history.forgotten_version) {
        return;
    }
    const Ending* other = find_by(history.endings, &Ending::node, fact.node);
    if (other == nullptr) {
        report.violation("deleted-unasked", fact,
                         "The ghost of {} on {} was deleted at {}, but no real had given up that "
                         "haunt.",
                         fact.entity, fact.node, fact.t);
    } else if (census.logs_updates()) {
        report.violation("deleted-at-wrong-version", fact,
                         "The ghost of {} on {} was deleted at {} with version {}, but the real "
                         "gave up that haunt at version {}.",
                         fact.entity, fact.node, fact.t, ghost->version, other->version);
    }
}

}  // namespace ghostsim::properties
