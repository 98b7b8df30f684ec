#include <ghostsim/properties/engine_assertion.hpp>

namespace ghostsim::properties {

void EngineAssertion::on(const Fact& fact, const Census& /*census*/, const Report& report) {
    if (fact.entity == no_entity) {
        report.violation("assertion", fact, "{} would stop at {}, because an assertion fails ({}).",
                         fact.node, fact.t, fact.name);
    } else {
        report.violation("assertion", fact,
                         "{} would stop at {} while handling {}, because an assertion fails ({}).",
                         fact.node, fact.t, fact.entity, fact.name);
    }
}

}  // namespace ghostsim::properties
