#include <string_view>
#include <vector>

#include <ghostsim/properties/exposed_only.hpp>

namespace ghostsim::properties {

void ExposedOnly::on(const Fact& fact, const Census& census, const Report& report) {
    if (fact.other == no_entity) {
        return;
    }
    const std::vector<DefinedMethod>& methods = census.definition_of(fact.entity).methods;
    std::string_view exposure = methods.empty() ? "OWN_CLIENT" : "NONE";
    if (const DefinedMethod* method = find_by(methods, &DefinedMethod::name, fact.name)) {
        exposure = method->exposure;
    }
    const bool is_allowed =
        exposure == "ALL_CLIENTS" || (exposure == "OWN_CLIENT" && fact.other == fact.entity);
    if (fact.event == Event::call_refuse && is_allowed) {
        report.violation(
            "refused", fact,
            "{} refused {} on {} from the client of {} at {}, but it is exposed to {}.", fact.node,
            fact.name, fact.entity, fact.other, fact.t, exposure);
    } else if (fact.event == Event::call_run && !is_allowed) {
        const bool is_foreign = exposure == "OWN_CLIENT";
        report.violation(is_foreign ? "foreign-caller" : "unexposed", fact,
                         "{} ran {} on {} for the client of {} at {}, but it is {}.", fact.node,
                         fact.name, fact.entity, fact.other, fact.t,
                         is_foreign ? "exposed only to its own client" : "not exposed");
    }
}

}  // namespace ghostsim::properties
