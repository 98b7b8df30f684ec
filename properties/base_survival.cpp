#include <algorithm>
#include <utility>

#include <ghostsim/properties/base_survival.hpp>

namespace ghostsim::properties {

void BaseSurvival::on(const Fact& fact, const Census& census, const Report& report) {
    switch (fact.event) {
        case Event::base_arrive:
            check_state(fact, report);
            on_arrival(fact, census, report);
            break;
        case Event::base_rehash:
            on_rehash(fact.node, census);
            break;
        case Event::base_leave:
            on_leave(fact, census);
            break;
        case Event::base_backup:
        case Event::base_forget:
            on_copy(fact, census);
            break;
        case Event::rest:
        case Event::deadline:
            check_at_rest(fact.t, census, report);
            break;
        default:
            on_process(fact, census, report);
            break;
    }
}

void BaseSurvival::on_leave(const Fact& fact, const Census& census) {
    Page& page = pages_.edit(fact.entity);
    page.source_states.push_back(fact.state);
    page.source = fact.node;
    page.offloaded_state = fact.state;
    page.is_backed_up |= census.health_of(fact.peer).has_failed;
}

void BaseSurvival::on_arrival(const Fact& fact, const Census& census, const Report& report) {
    if (fact.name == reason::offload) {
        return;
    }
    Page& page = pages_.edit(fact.entity);
    page.is_backed_up = false;
    page.source = no_node;
    page.source_states.clear();
    const BaseStanding& base = census[fact.entity].base;
    if (base.host == no_node || base.destination != no_node) {
        return;
    }
    const Health& host = census.health_of(base.host);
    if (base.life == BaseStanding::Life::destroyed) {
        if (fact.name == reason::restore && !host.has_failed) {
            report.violation("revived", fact,
                             "{} restored the Base of {} at {}, though {} had destroyed it.",
                             fact.node, fact.entity, fact.t, base.host);
        }
    } else if (host.is_dormant) {
        page.sleeper = base.host;
    } else {
        report.violation("two-bases", fact, "{} got a Base of {} at {}, while {} still ran one.",
                         fact.node, fact.entity, fact.t, base.host);
    }
}

void BaseSurvival::check_state(const Fact& arrival, const Report& report) const {
    const Page& page = pages_[arrival.entity];
    const auto is_as_kept = [&](const Copy& copy) {
        return copy.holder == arrival.node && copy.state == arrival.state;
    };
    if (arrival.state != 0 && arrival.state != page.offloaded_state &&
        (arrival.name == reason::offload || (std::ranges::none_of(page.copies, is_as_kept) &&
                                             !contains(page.source_states, arrival.state)))) {
        report.violation("base-state-changed", arrival,
                         "{} got the Base of {} by {} at {}, with properties that differ from "
                         "those that were sent to it.",
                         arrival.node, arrival.entity, arrival.name, arrival.t);
    }
}

void BaseSurvival::on_rehash(NodeId owner, const Census& census) {
    insert_once(base_apps_, owner);
    census.for_each([&](EntityId id, const Whereabouts& entity) {
        if (entity.base.life == BaseStanding::Life::here && entity.base.host == owner &&
            find_by(pages_[id].copies, &Copy::owner, owner) != nullptr) {
            pages_.edit(id).is_backed_up = true;
        }
    });
}

void BaseSurvival::on_copy(const Fact& fact, const Census& census) {
    Page& page = pages_.edit(fact.entity);
    erase_where(page.copies, [&](const Copy& copy) {
        return copy.holder == fact.node &&
               (copy.owner == fact.peer ||
                (copy.owner == no_node && fact.event == Event::base_forget));
    });
    if (fact.event == Event::base_backup) {
        page.copies.push_back({fact.node, fact.peer, fact.state});
    }
    const BaseStanding& base = census[fact.entity].base;
    if (base.life == BaseStanding::Life::here && base.host == fact.peer) {
        if (fact.event == Event::base_backup && fact.name == reason::in_use) {
            page.source_states.clear();
        }
        page.is_backed_up =
            fact.event == Event::base_backup && (page.is_backed_up || fact.name == reason::in_use);
    }
}

void BaseSurvival::on_process(const Fact& fact, const Census& census, const Report& report) {
    const NodeId failed = census.newly_failed(fact);
    const bool is_base_app_failure = failed != no_node && census.health_of(failed).is_base_app;
    census.for_each([&](EntityId id, const Whereabouts& entity) {
        if (entity.base.life == BaseStanding::Life::unknown) {
            return;
        }
        Page& page = pages_.edit(id);
        if (fact.event == Event::node_wake && page.sleeper == fact.node) {
            report.violation("woke-with-base", {id, fact.node, fact.t},
                             "{} went back to work at {} with its Base of {}, though that was "
                             "restored elsewhere.",
                             fact.node, fact.t, id);
        }
        if (fact.event == Event::node_crash) {
            page.sleeper = page.sleeper == fact.node ? no_node : page.sleeper;
            erase_where(page.copies, [&](const Copy& copy) { return copy.holder == fact.node; });
            for (Copy& copy : page.copies) {
                copy.owner = copy.owner == fact.node ? no_node : copy.owner;
            }
        }
        // A BaseApp that has never had a Base may be the one that was to restore this one.
        if (is_base_app_failure || (entity.base.is_gone() && contains(base_apps_, failed))) {
            const NodeId source = std::exchange(page.source, no_node);
            page.is_backed_up = entity.base.depends_on(failed) &&
                                (page.is_backed_up || (source != no_node && source != failed));
        }
    });
}

void BaseSurvival::check_at_rest(Time now, const Census& census, const Report& report) const {
    pages_.for_each([&](EntityId id, const Page& page) {
        const BaseStanding& base = census[id].base;
        const Copy* stale =
            base.host == no_node ? nullptr : find_by(page.copies, &Copy::owner, base.host);
        if ((base.is_gone() && page.is_backed_up) || base.life == BaseStanding::Life::moving) {
            report.violation("base-lost", {id, base.host, now},
                             "At {} no BaseApp has the Base of {}, though it was backed up or "
                             "offloaded, and never destroyed.",
                             now, id);
        } else if (base.life == BaseStanding::Life::destroyed && stale != nullptr) {
            report.violation("backup-of-destroyed", {id, stale->holder, now},
                             "At {} {} still keeps a backup of the Base of {}, which {} has "
                             "destroyed.",
                             now, stale->holder, id, base.host);
        }
    });
}

}  // namespace ghostsim::properties
