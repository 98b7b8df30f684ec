#include <ghostsim/traces/page/marks.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/sentence.hpp>
#include <ghostsim/traces/sequence/notes.hpp>

namespace ghostsim::traces::page {
namespace {

Mark mark_of(const Fact& fact, sequence::Tone tone) {
    switch (fact.event) {
        case Event::packet_drop:
            return Mark::drop;
        case Event::packet_resend:
            return Mark::resend;
        case Event::node_crash:
            return Mark::crash;
        default:
            break;
    }
    switch (tone) {
        case sequence::Tone::real:
            return Mark::real;
        case sequence::Tone::ghost:
            return Mark::ghost;
        case sequence::Tone::buffer:
            return Mark::buffer;
        case sequence::Tone::fault:
            return Mark::fault;
        default:
            return Mark::plain;
    }
}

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
    if (auto note = sequence::note_for(fact, names)) {
        return {mark_of(fact, note->tone), std::move(note->text)};
    }
    return {};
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
