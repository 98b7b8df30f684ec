#include <ghostsim/properties/entity_survival.hpp>
#include <ghostsim/properties/log_words.hpp>

namespace ghostsim::properties {
namespace {

void check_at_rest(Time now, const Census& census, const Report& report) {
    census.for_each([&](EntityId id, const Whereabouts& entity) {
        if (entity.life == Life::moving) {
            report.violation("lost-in-flight", {id, entity.host, now},
                             "{} is lost: it left {} for {} at {} and was never destroyed, yet at "
                             "{} it is real nowhere.",
                             id, entity.host, entity.destination, entity.since.value, now);
        } else if (entity.life == Life::vanished) {
            report.violation("lost-in-place", {id, entity.host, now},
                             "{} is lost: it stopped being real on {} at {} and was never "
                             "destroyed, yet at {} it is real nowhere.",
                             id, entity.host, entity.since.value, now);
        } else if (entity.creator != no_node && census.logs_callbacks()) {
            report.violation("creation-unanswered", {id, entity.creator, now},
                             "{} asked at {} for {} to be created, and by {} there is neither a "
                             "real nor an onCreateCellFailure.",
                             entity.creator, entity.creation_asked.value, id, now);
        }
    });
}

}  // namespace

void EntitySurvival::on(const Fact& fact, const Census& census, const Report& report) {
    if (fact.event != Event::real_gain) {
        check_at_rest(fact.t, census, report);
        return;
    }
    const Whereabouts& entity = census[fact.entity];
    if (entity.life == Life::destroyed && is_move(fact)) {
        report.violation("revived", fact,
                         "{} became real on {} by {} at {}, though it was destroyed on {} at {} "
                         "and should have stayed so.",
                         fact.entity, fact.node, fact.name, fact.t, entity.host,
                         entity.since.value);
    }
}

}  // namespace ghostsim::properties
