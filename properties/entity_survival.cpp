#include <ghostsim/properties/entity_survival.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {
namespace {

void check_not_revived(const Fact& fact, const Census& census, const Report& report) {
    const Whereabouts& entity = census[fact.entity];
    if (entity.life == Life::destroyed &&
        (is_move(fact) || (fact.name == cause::restore && !census.may_be_lost(entity)))) {
        report.violation("revived", fact,
                         "{} became real on {} by {} at {}, though it was destroyed on {} at {} "
                         "and should have stayed so.",
                         fact.entity, fact.node, fact.name, fact.t, entity.host,
                         entity.since.value);
    }
}

void check_not_rolled_back(const Fact& fact, const Census& census, const Report& report) {
    const Whereabouts& entity = census[fact.entity];
    if (fact.name == cause::restore && !census.may_be_lost(entity) &&
        (entity.life == Life::moving || entity.life == Life::vanished)) {
        report.violation("rolled-back", fact,
                         "{} was restored from a backup on {} at {}, though no process failed "
                         "that held it or that it was sent to after it left {} at {}.",
                         fact.entity, fact.node, fact.t, entity.host, entity.since.value);
    }
}

// DEATH-2
void check_not_given_up(const Fact& fact, const Census& census, const Report& report) {
    if (fact.name == reason::timeout && fact.awaiting.empty() &&
        !census.health_of(fact.peer).is_down) {
        report.violation("all-declared-dead", fact,
                         "{} declared {} dead at {}, which had not crashed and was the last that "
                         "could hold any entity.",
                         fact.node, fact.peer, fact.t);
    }
}

/// A deadline may find an entity between two of its endless moves. That is for `progress` to
/// report.
bool has_just_left(const Whereabouts& entity, const Fact& end) {
    return end.event == Event::deadline && end.t - entity.since.value < std::chrono::seconds(1);
}

}  // namespace

void EntitySurvival::on(const Fact& fact, const Census& census, const Report& report) {
    switch (fact.event) {
        case Event::real_gain:
            check_not_revived(fact, census, report);
            check_not_rolled_back(fact, census, report);
            [[fallthrough]];
        case Event::base_create:
            insert_once(used_spaces_, fact.space);
            break;
        case Event::base_doom:
            insert_sorted(doomed_, fact.entity);
            break;
        case Event::base_reset:
            if (fact.name == reason::no_cell) {
                erase_one(doomed_, fact.entity);
            }
            break;
        case Event::callback:
            if (!doomed_.empty() && (fact.name == callback::on_lose_cell ||
                                     fact.name == callback::on_create_cell_failure)) {
                erase_one(doomed_, fact.entity);
            }
            break;
        case Event::base_arrive:
            if (fact.name != reason::offload) {
                erase_one(doomed_, fact.entity);
            }
            break;
        case Event::death_declare:
            check_not_given_up(fact, census, report);
            break;
        case Event::node_crash:
            has_process_gone_ = has_process_gone_ || fact.name != reason::killed;
            break;
        case Event::server_shutdown:
            if (fact.name == reason::crash && !has_process_gone_) {
                report.violation("needless-shutdown", fact,
                                 "{} shut the whole server down at {}, though no process had "
                                 "crashed or retired.",
                                 fact.node, fact.t);
            }
            break;
        case Event::space_shutdown:
            // MGR-14
            if (fact.name == reason::empty && !contains(used_spaces_, fact.space)) {
                report.violation("space-gone-unused", fact,
                                 "{} shut {} down at {} for being empty, before any entity could "
                                 "enter it.",
                                 fact.node, fact.space, fact.t);
            }
            break;
        default:
            check_at_rest(fact, census, report);
            break;
    }
}

void EntitySurvival::check_at_rest(const Fact& end, const Census& census,
                                   const Report& report) const {
    const Time now = end.t;
    census.for_each([&](EntityId id, const Whereabouts& entity) {
        if (entity.life == Life::moving && !entity.is_written_off() &&
            !has_just_left(entity, end)) {
            report.violation("lost-in-flight", {id, entity.host, now},
                             "{} is lost: it left {} for {} at {} and was never destroyed, yet at "
                             "{} it is real nowhere.",
                             id, entity.host, entity.destination, entity.since.value, now);
        } else if (entity.life == Life::vanished && !entity.base.is_gone()) {
            report.violation("lost-in-place", {id, entity.host, now},
                             "{} is lost: it stopped being real on {} at {} and was never "
                             "destroyed, yet at {} it is real nowhere.",
                             id, entity.host, entity.since.value, now);
        } else if (entity.creator != no_node && !entity.base.is_gone() && census.logs_callbacks()) {
            report.violation("creation-unanswered", {id, entity.creator, now},
                             "{} asked at {} for {} to be created, and by {} there is neither a "
                             "real nor an onCreateCellFailure.",
                             entity.creator, entity.creation_asked.value, id, now);
        } else if (entity.life == Life::real && contains(doomed_, id)) {
            report.violation("never-destroyed", {id, entity.host, now},
                             "At {} {} is still real on {}, though its Base has asked it to go.",
                             now, id, entity.host);
        }
    });
}

}  // namespace ghostsim::properties
