#include <algorithm>
#include <iterator>

#include <ghostsim/properties/callback_order.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {
namespace {

bool needs_real(std::string_view name) {
    return name == callback::on_leaving_cell || name == callback::on_entered_cell ||
           name == callback::init || name == callback::on_restore || name == callback::on_destroy ||
           name == callback::on_teleport || name == callback::on_teleport_success ||
           name == callback::on_teleport_failure;
}

bool needs_ghost(std::string_view name) {
    return name == callback::on_entering_cell || name == callback::on_left_cell ||
           name == callback::on_ghost_created || name == callback::on_ghost_destroyed;
}

void report_misplaced(const Fact& fact, std::string_view why, const Report& report) {
    report.violation("misplaced", fact, "{} ran for {} on {} at {}, {}.", fact.name, fact.entity,
                     fact.node, fact.t, why);
}

void check_role(const Fact& fact, const Census& census, const Report& report) {
    const Whereabouts& entity = census[fact.entity];
    if (entity.is_real_on(fact.node)) {
        if (needs_ghost(fact.name)) {
            report_misplaced(fact, "on the real, but should run only on a ghost", report);
        }
    } else if (entity.ghost_on(fact.node) != nullptr) {
        if (needs_real(fact.name)) {
            report_misplaced(fact, "on a ghost, but should run only on the real", report);
        }
    } else if (needs_real(fact.name)) {
        report_misplaced(fact, "where it is not real, but should run only on the real", report);
    } else if (census.logs_ghosts()) {
        report_misplaced(fact, "where it has no ghost, but should run only on a ghost", report);
    }
}

std::string_view occasion_of(std::string_view name) {
    if (name == callback::on_leaving_cell) {
        return "before the real left";
    }
    if (name == callback::on_left_cell) {
        return "after the real left";
    }
    if (name == callback::on_entering_cell) {
        return "before the real arrived";
    }
    return name == callback::on_destroy ? "before the real was destroyed"
                                        : "after the real arrived";
}

}  // namespace

bool CallbackOrder::Transition::is_idle() const {
    return !is_entering && !is_leaving && !is_destroying && !has_left_reals && owed.empty() &&
           teleport_result.empty();
}

void CallbackOrder::on(const Fact& fact, const Census& census, const Report& report) {
    if (fact.event == Event::rest || fact.event == Event::deadline) {
        pages_.for_each([&](EntityId id, const Page& page) {
            for (const Transition& transition : page.transitions) {
                check_nothing_owed(transition, {id, transition.node, fact.t}, census, report);
            }
        });
        return;
    }
    if (fact.event == Event::base_arrive) {
        if (fact.name != reason::offload) {
            pages_.edit(fact.entity).base_has_cell = fact.space != no_space;
        }
        return;
    }
    if (fact.event == Event::request_send || fact.event == Event::request_reply) {
        on_request(fact, report);
        return;
    }
    if (fact.event != Event::callback) {
        on_cell_fact(fact, census, report);
        return;
    }
    if (unproven_.value) {
        report_omission(*unproven_.value, report);
        unproven_.value.reset();
    }
    if (fact.name == callback::on_get_cell || fact.name == callback::on_lose_cell) {
        on_base_callback(fact, report);
    } else if (census.logs_reals() && (needs_real(fact.name) || needs_ghost(fact.name))) {
        on_cell_fact(fact, census, report);
    }
}

// RW-I8
void CallbackOrder::on_request(const Fact& fact, const Report& report) {
    Page& page = pages_.edit(fact.entity);
    if (fact.event == Event::request_send) {
        page.new_requests.push_back(fact.id);
    } else if (!erase_one(page.new_requests, fact.id) && erase_one(page.old_requests, fact.id)) {
        report.violation("late-reply", fact,
                         "{} got the reply to request {} on {} at {}, though it has moved since "
                         "it asked.",
                         fact.entity, fact.id, fact.node, fact.t);
    }
}

void CallbackOrder::on_base_callback(const Fact& fact, const Report& report) {
    bool& has_cell = pages_.edit(fact.entity).base_has_cell;
    const bool gets_cell = fact.name == callback::on_get_cell;
    if (gets_cell == has_cell) {
        report_misplaced(fact, has_cell ? "but onLoseCell was next" : "but onGetCell was next",
                         report);
    }
    has_cell = gets_cell;
}

void CallbackOrder::on_cell_fact(const Fact& fact, const Census& census, const Report& report) {
    auto& transitions = pages_.edit(fact.entity).transitions;
    Transition& transition = ensure_entry(transitions, &Transition::node, fact.node);
    if (fact.handler != transition.handler.value) {
        if (fact.handler != 0 && transition.handler.value != 0) {
            check_nothing_owed(transition, {fact.entity, fact.node, fact.t}, census, report);
            transition = {.node = fact.node};
        }
        transition.handler.value = fact.handler;
    }
    switch (fact.event) {
        case Event::reals_leave:
            transition.has_left_reals = true;
            break;
        case Event::real_gain:
            if (Page& page = pages_.edit(fact.entity); fact.name != cause::bounce) {
                std::ranges::copy(page.new_requests, std::back_inserter(page.old_requests));
                page.new_requests.clear();
            }
            on_gain(transition, fact, census, report);
            break;
        case Event::real_lose:
            on_lose(transition, fact, census, report);
            break;
        default:
            on_cell_callback(transition, fact, census, report);
            break;
    }
    if (transition.is_idle()) {
        erase_entry(transitions, transition);
    }
}

void CallbackOrder::on_cell_callback(Transition& transition, const Fact& fact, const Census& census,
                                     const Report& report) {
    check_role(fact, census, report);
    if (fact.name == transition.owed) {
        transition.owed = {};
    } else if (fact.name == callback::on_left_cell) {
        report_misplaced(fact, "but the real had not just left", report);
    } else if (fact.name == callback::on_entered_cell) {
        report_misplaced(fact, "but the real had not just arrived", report);
    } else if (transition.owed == callback::on_entered_cell) {
        report_misplaced(fact, "but onEnteredCell should have come first", report);
    } else if (fact.name == transition.teleport_result) {
        transition.teleport_result = {};
    } else if (fact.name == callback::on_teleport_failure) {
        report_misplaced(fact, "but no teleport had just bounced", report);
    } else if (fact.name == callback::on_entering_cell) {
        transition.is_entering = true;
    } else if (fact.name == callback::on_destroy) {
        transition.is_destroying = true;
    } else if (fact.name == callback::on_leaving_cell) {
        if (transition.has_left_reals) {
            report_misplaced(fact, "but should have run before it left the cell's reals", report);
        }
        transition.is_leaving = true;
    }
}

void CallbackOrder::on_gain(Transition& transition, const Fact& fact, const Census& census,
                            const Report& report) {
    if (!is_move(fact)) {
        return;
    }
    const Subject subject{fact.entity, fact.node, fact.t};
    check_nothing_owed(transition, subject, census, report);
    if (!transition.is_entering) {
        omitted({subject, callback::on_entering_cell, fact.t}, census, report);
    }
    transition = {.node = fact.node,
                  .owed = callback::on_entered_cell,
                  .owed_since = {fact.t},
                  .handler = {fact.handler}};
    if (fact.name == cause::teleport) {
        transition.teleport_result = callback::on_teleport_success;
    } else if (fact.name == cause::bounce) {
        transition.teleport_result = callback::on_teleport_failure;
    }
}

void CallbackOrder::on_lose(Transition& transition, const Fact& fact, const Census& census,
                            const Report& report) {
    const Subject subject{fact.entity, fact.node, fact.t};
    transition.teleport_result = {};
    check_nothing_owed(transition, subject, census, report);
    const bool moves = is_move(fact);
    if (moves && !transition.is_leaving) {
        omitted({subject, callback::on_leaving_cell, fact.t}, census, report);
    } else if (fact.name == cause::destroy && !transition.is_destroying) {
        omitted({subject, callback::on_destroy, fact.t}, census, report);
    }
    transition = {.node = fact.node, .owed_since = {fact.t}, .handler = {fact.handler}};
    if (moves) {
        transition.owed = callback::on_left_cell;
    }
}

void CallbackOrder::check_nothing_owed(const Transition& transition, const Subject& subject,
                                       const Census& census, const Report& report) {
    const std::string_view owed =
        transition.owed.empty() ? transition.teleport_result : transition.owed;
    if (!owed.empty()) {
        omitted({subject, owed, transition.owed_since.value}, census, report);
    }
}

void CallbackOrder::omitted(const Omission& omission, const Census& census, const Report& report) {
    if (census.logs_callbacks()) {
        report_omission(omission, report);
    } else if (!unproven_.value) {
        unproven_.value = omission;
    }
}

void CallbackOrder::report_omission(const Omission& omission, const Report& report) {
    report.violation("omitted", omission.subject,
                     "{} should have run for {} on {} {} at {}, but did not.", omission.callback,
                     omission.subject.entity, omission.subject.node, occasion_of(omission.callback),
                     omission.moment);
}

}  // namespace ghostsim::properties
