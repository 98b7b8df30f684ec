#include <ghostsim/properties/single_real.hpp>

namespace ghostsim::properties {

void SingleReal::on_fenced(const Fact& fact, const Report& report) {
    if (fact.event == Event::update || fact.event == Event::call_run ||
        fact.event == Event::timer_fire) {
        report.violation("outlived-fence", fact,
                         "{} still ran its copy of {} at {}, after it had been shut out.",
                         fact.node, fact.entity, fact.t);
    }
}

void SingleReal::on(const Fact& fact, const Census& census, const Report& report) {
    if (fact.event == Event::call_run && census[fact.entity].ghost_on(fact.node) != nullptr) {
        report.violation("ran-on-copy", fact,
                         "{} ran call {} ({}) on its copy of {} at {}, which is not the real.",
                         fact.node, fact.id, fact.name, fact.entity, fact.t);
    }
    if (fact.event != Event::real_gain) {
        while (const Sleeper* sleeper = find_by(sleepers_, &Sleeper::node, fact.node)) {
            if (fact.event != Event::node_crash) {
                report.violation("woke-with-real", {sleeper->entity, fact.node, fact.t},
                                 "{} went back to work at {} with its real of {}, though that "
                                 "entity became real on {} at {}.",
                                 fact.node, fact.t, sleeper->entity, sleeper->rival,
                                 sleeper->replaced.value);
            }
            erase_entry(sleepers_, *sleeper);
        }
        return;
    }
    const Whereabouts& entity = census[fact.entity];
    if (entity.life == Life::real && census.health_of(entity.host).is_dormant) {
        sleepers_.push_back({fact.entity, entity.host, fact.node, {fact.t}});
    } else if (entity.life == Life::real) {
        report.violation("two-reals", fact,
                         "{} became real on {} at {} while still real on {}, which has held it "
                         "since {} and should have given it up first.",
                         fact.entity, fact.node, fact.t, entity.host, entity.since.value);
    }
}

}  // namespace ghostsim::properties
