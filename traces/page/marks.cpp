#include <ghostsim/traces/page/marks.hpp>
#include <ghostsim/traces/page/short_notes.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/sentence.hpp>

namespace ghostsim::traces::page {
namespace {

Marking marking_of(const Step& step, const Names& names) {
    if (step.fact == nullptr) {
        return {Mark::violation, describe(*step.violation)};
    }
    const Fact& fact = *step.fact;
    if (fact.event == Event::send || fact.event == Event::receive) {
        return {fact.event == Event::send ? Mark::send : Mark::receive,
                std::string(fact.name.empty() ? "a message" : fact.name)};
    }
    if (fact.event == Event::link_cut || fact.event == Event::link_heal) {
        return {Mark::cut, sentence(fact, names)};
    }
    return short_note_for(fact, names).value_or(Marking{});
}

}  // namespace

std::vector<Marking> markings_of(const Steps& steps, const Names& names) {
    std::vector<Marking> markings;
    for (const Step& step : steps.all) {
        if (step.is_listed) {
            markings.push_back(marking_of(step, names));
        }
    }
    return markings;
}

}  // namespace ghostsim::traces::page
