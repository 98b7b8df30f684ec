#include <ghostsim/properties/progress.hpp>

namespace ghostsim::properties {
namespace {

void report_deadline(const Fact& fact, const Report& report) {
    const std::string_view pending = fact.name.empty() ? "work is still pending" : fact.name;
    if (fact.entity != no_entity) {
        report.violation("no-rest", fact,
                         "The world should have come to rest by {}, but {} for {} on {}.", fact.t,
                         pending, fact.entity, fact.node);
    } else if (fact.node != no_node) {
        report.violation("no-rest", fact, "The world should have come to rest by {}, but {} on {}.",
                         fact.t, pending, fact.node);
    } else {
        report.violation("no-rest", fact, "The world should have come to rest by {}, but {}.",
                         fact.t, pending);
    }
}

}  // namespace

void Progress::on(const Fact& fact, const Census& census, const Report& report) {
    if (fact.event == Event::deadline) {
        report_deadline(fact, report);
    }
    census.for_each([&](EntityId id, const Whereabouts& entity) {
        if (entity.life == Life::moving && !entity.is_written_off()) {
            report.violation("move-unfinished", {id, entity.host, fact.t},
                             "The move of {} from {} to {} began at {} and has not ended by {}.",
                             id, entity.host, entity.destination, entity.since.value, fact.t);
        }
    });
}

}  // namespace ghostsim::properties
