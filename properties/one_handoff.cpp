#include <ghostsim/properties/one_handoff.hpp>

namespace ghostsim::properties {

void OneHandoff::on(const Fact& fact, const Census& /*census*/, const Report& report) {
    if (fact.event == Event::migration_begin) {
        pages_.edit(fact.entity).band =
            fact.name == reason::border ? std::optional(fact.range) : std::nullopt;
        return;
    }
    const Page page = pages_[fact.entity];
    if (fact.name == cause::bounce || (!page.band && page.source == no_node)) {
        return;
    }
    pages_.edit(fact.entity) = {};
    if (!page.band || fact.name != cause::offload || !fact.at) {
        return;
    }
    pages_.edit(fact.entity) = {.source = fact.peer, .at = *fact.at};
    if (const Distance gone = distance_between(page.at, *fact.at);
        page.source == fact.node && gone < *page.band) {
        report.violation("handed-back", fact,
                         "{} was handed back from {} to {} at {}, only {} m from where it was "
                         "handed over, though the band is {} m wide.",
                         fact.entity, fact.peer, fact.node, fact.t, format_metres(gone),
                         format_metres(*page.band));
    }
}

}  // namespace ghostsim::properties
