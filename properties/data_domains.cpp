#include <string_view>

#include <ghostsim/properties/data_domains.hpp>

namespace ghostsim::properties {

void DataDomains::on(const Fact& fact, const Census& census, const Report& report) {
    const DefinedProperty* defined = census.definition_of(fact.entity).property(fact.name);
    if (defined == nullptr) {
        return;
    }
    const auto demand = [&](bool is_allowed, std::string_view clause, std::string_view where) {
        if (!is_allowed) {
            report.violation(clause, fact, "{} of {} reached {} on {} at {}, but it is {}{}.",
                             fact.name, fact.entity, where, fact.node, fact.t, defined->flags,
                             defined->is_persistent ? " and persistent" : " and not persistent");
        }
    };
    if (fact.route == place::real) {
        demand(!defined->is_on_base, "on-real", "the real");
    } else if (fact.route == place::ghost) {
        demand(defined->reaches_ghosts, "on-ghost", "a ghost");
    } else if (fact.route == place::client && fact.other == fact.entity) {
        demand(defined->reaches_own_client, "on-own-client", "its own client");
    } else if (fact.route == place::client) {
        demand(defined->reaches_other_clients && !census.definition_of(fact.entity).is_server_only,
               "on-other-client", "another player's client");
    } else if (fact.route == place::row) {
        demand(defined->is_persistent, "in-row", "a database row");
    }
}

}  // namespace ghostsim::properties
