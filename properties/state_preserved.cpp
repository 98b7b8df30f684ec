#include <utility>

#include <ghostsim/properties/log_words.hpp>
#include <ghostsim/properties/state_preserved.hpp>

namespace ghostsim::properties {

void StatePreserved::on(const Fact& fact, const Census& census, const Report& report) {
    switch (fact.event) {
        case Event::real_gain:
            on_gain(fact, census, report);
            break;
        case Event::real_lose:
            on_lose(fact);
            break;
        case Event::base_arrive:
            if (fact.name == reason::restore) {
                pages_.edit(fact.entity).backup = 0;
            }
            break;
        case Event::backup_keep:
            pages_.edit(fact.entity).backup = fact.state;
            break;
        case Event::backup_load:
            if (const std::uint64_t kept = pages_[fact.entity].backup;
                kept != 0 && kept != fact.state) {
                report.violation("not-as-backed-up", fact,
                                 "{} was restored on {} at {} with a state that differs from the "
                                 "last backup that its Base got.",
                                 fact.entity, fact.node, fact.t);
            }
            break;
        case Event::timer_add:
            logs_timers_ = true;
            ensure_entry(pages_.edit(fact.entity).armed, &Timer::id, fact.id).due = fact.due;
            break;
        case Event::timer_fire:
        case Event::timer_cancel:
            on_timer_end(fact, report);
            break;
        default:
            check_at_rest(fact.t, census, report);
            break;
    }
}

void StatePreserved::on_gain(const Fact& fact, const Census& census, const Report& report) {
    const std::uint64_t expected = std::exchange(pages_.edit(fact.entity).private_state, 0);
    if (!is_move(fact)) {
        pages_.edit(fact.entity).armed.clear();
    } else if (expected != 0 && fact.private_state != 0 && fact.private_state != expected) {
        const Whereabouts& entity = census[fact.entity];
        report.violation("private-state-changed", fact,
                         "{} became real on {} at {} with private properties, timers or "
                         "controllers that differ from those with which it left {} at {}.",
                         fact.entity, fact.node, fact.t, entity.host, entity.since.value);
    }
}

void StatePreserved::on_lose(const Fact& fact) {
    Page& page = pages_.edit(fact.entity);
    if (is_move(fact)) {
        page.private_state = fact.private_state;
    } else {
        page.armed.clear();
    }
}

void StatePreserved::on_timer_end(const Fact& fact, const Report& report) {
    auto& armed = pages_.edit(fact.entity).armed;
    const Timer* timer = find_by(armed, &Timer::id, fact.id);
    const bool is_judged = fact.event == Event::timer_fire && logs_timers_ && fact.id != 0;
    if (timer == nullptr) {
        if (is_judged) {
            report.violation("timer-not-armed", fact,
                             "Timer {} of {} fired on {} at {} without being armed: it had "
                             "already fired, or was cancelled.",
                             fact.id, fact.entity, fact.node, fact.t);
        }
        return;
    }
    if (is_judged && fact.t < timer->due) {
        report.violation("timer-early", fact,
                         "Timer {} of {} fired on {} at {}, but was not due until {}.", fact.id,
                         fact.entity, fact.node, fact.t, timer->due);
    }
    erase_entry(armed, *timer);
}

void StatePreserved::check_at_rest(Time now, const Census& census, const Report& report) const {
    pages_.for_each([&](EntityId id, const Page& page) {
        const Whereabouts& entity = census[id];
        for (const Timer& timer : page.armed) {
            if (entity.life == Life::real && timer.due != Time{} && timer.due < now) {
                report.violation("timer-lost", {id, entity.host, now},
                                 "Timer {} of {} was due at {}, but by {} the real on {} has "
                                 "neither fired nor cancelled it.",
                                 timer.id, id, timer.due, now, entity.host);
            }
        }
    });
}

}  // namespace ghostsim::properties
