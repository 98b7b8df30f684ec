#include <ghostsim/properties/single_real.hpp>

namespace ghostsim::properties {

void SingleReal::on(const Fact& fact, const Census& census, const Report& report) {
    const Whereabouts& entity = census[fact.entity];
    if (entity.life == Life::real) {
        report.violation("two-reals", fact,
                         "{} became real on {} at {} while still real on {}, which has held it "
                         "since {} and should have given it up first.",
                         fact.entity, fact.node, fact.t, entity.host, entity.since.value);
    }
}

}  // namespace ghostsim::properties
