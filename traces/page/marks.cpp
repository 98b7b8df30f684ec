#include <algorithm>
#include <map>
#include <span>
#include <tuple>

#include <fmt/format.h>

#include <ghostsim/traces/page/marks.hpp>
#include <ghostsim/traces/phrase.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/sentence.hpp>
#include <ghostsim/traces/sequence/links.hpp>
#include <ghostsim/traces/sequence/notes.hpp>

namespace ghostsim::traces::page {
namespace {

Mark mark_of(sequence::Mark note) {
    switch (note) {
        case sequence::Mark::real:
            return Mark::real;
        case sequence::Mark::ghost:
            return Mark::ghost;
        case sequence::Mark::store:
        case sequence::Mark::replay:
            return Mark::buffer;
        case sequence::Mark::drop:
            return Mark::drop;
        case sequence::Mark::resend:
            return Mark::resend;
        case sequence::Mark::fault:
            return Mark::fault;
        case sequence::Mark::crash:
            return Mark::crash;
        default:
            return Mark::plain;
    }
}

/// For the notes whose sentences are too long to stand between two lifelines.
std::string_view short_pattern(const Fact& fact) {
    switch (fact.event) {
        case Event::real_gain:
            return "{entity} becomes real{aside}";
        case Event::real_lose:
            return fact.name == cause::destroy ? "{entity} is destroyed"
                                               : "{entity} stops being real{aside}";
        case Event::ghost_create:
            return "creates a ghost{at_version}";
        case Event::ghost_update:
            return "updates its ghost{to_version}";
        case Event::ghost_handover:
            return "its ghost expects {peer}";
        case Event::ghost_follow:
            return "its ghost follows {peer}";
        case Event::ghost_store:
            return "stores {name}{from}";
        case Event::ghost_play:
            return "replays {name}{from}";
        case Event::discard:
        case Event::ghost_discard:
            return "discards {name}";
        case Event::packet_drop:
            return "{name}{to} is dropped";
        case Event::packet_resend:
            return "resends {name}{to}";
        case Event::base_route:
            return fact.peer == no_node ? "has no cell mailbox" : "routes {entity}{to}";
        case Event::cell_remove:
            return "cell removed{awaiting}";
        case Event::cell_ack:
            return "{peer} acknowledges the removal";
        case Event::assertion:
            return "fails {name}";
        default:
            return {};
    }
}

/// The lifeline already says who acts.
std::string note_words(const Fact& fact, const Names& names) {
    if (const std::string_view pattern = short_pattern(fact); !pattern.empty()) {
        return fill_in(pattern, fact, names);
    }
    std::string words = sentence(fact, names);
    if (fact.node != no_node && words.starts_with(names.of(fact.node) + ' ')) {
        words.erase(0, names.of(fact.node).size() + 1);
    }
    return words;
}

Marking marking_of(const Step& step, const Violation* violation, const Names& names) {
    if (step.fact == nullptr) {
        return {Mark::violation, describe(*step.violation)};
    }
    const Fact& fact = *step.fact;
    if (fact.event == Event::send || fact.event == Event::receive) {
        return {fact.event == Event::send ? Mark::send : Mark::receive,
                std::string(fact.name.empty() ? "a message" : fact.name)};
    }
    const auto note = sequence::note_for(fact, step.is_cause ? violation : nullptr);
    return note ? Marking{mark_of(note->mark), note_words(fact, names)} : Marking{};
}

bool is_about_a_link(const Step* step) {
    return step->fact != nullptr &&
           (step->fact->event == Event::link_cut || step->fact->event == Event::link_heal);
}

/// A partition cuts many links at once, and gets one row for them all.
void mark_links(std::span<const Step* const> burst, const Names& names,
                std::vector<Marking>& markings) {
    std::vector<std::pair<NodeId, NodeId>> links;
    links.reserve(burst.size());
    for (const Step* step : burst) {
        links.emplace_back(step->fact->node, step->fact->peer);
    }
    const auto cause = std::ranges::find_if(burst, &Step::is_cause);
    const Step& marked = cause != burst.end() ? **cause : *burst.front();
    const bool is_cut = marked.fact->event == Event::link_cut;
    const std::string_view if_cut = marked.fact->name == reason::hold ? "held" : "cut";
    const std::string_view if_healed = marked.fact->name == reason::hold ? "released" : "healed";
    markings[marked.number] = {Mark::cut, fmt::format("link{} {} {}", links.size() > 1 ? "s" : "",
                                                      is_cut ? if_cut : if_healed,
                                                      sequence::describe_links(links, names))};
}

/// A link that is down makes the same drop and resend over and over, and the first stands for all.
void fold_retries(std::span<const Step* const> listed, std::vector<Marking>& markings) {
    using Retry = std::tuple<Event, NodeId, NodeId, EntityId, std::string_view, bool>;
    std::map<Retry, std::size_t> firsts;
    std::map<std::size_t, std::size_t> repeats;
    for (std::size_t number = 0; number < listed.size(); ++number) {
        const Mark mark = markings[number].mark;
        if (mark != Mark::drop && mark != Mark::resend) {
            if (mark != Mark::minor) {
                firsts.clear();
            }
            continue;
        }
        const Fact& fact = *listed[number]->fact;
        const Retry retry{fact.event,  fact.node, fact.peer,
                          fact.entity, fact.name, listed[number]->is_cause};
        if (const auto [first, is_new] = firsts.try_emplace(retry, number); !is_new) {
            ++repeats[first->second];
            markings[number] = {};
        }
    }
    for (const auto& [number, count] : repeats) {
        markings[number].label += fmt::format(", {} times", count + 1);
    }
}

}  // namespace

std::vector<Marking> markings_of(const Steps& steps, const Names& names) {
    std::vector<const Step*> listed;
    std::vector<Marking> markings;
    for (const Step& step : steps.all) {
        if (step.is_listed) {
            listed.push_back(&step);
            markings.push_back(marking_of(step, steps.violation, names));
        }
    }
    for (auto first = std::ranges::find_if(listed, is_about_a_link); first != listed.end();) {
        const auto end =
            std::find_if(first, listed.end(), [&like = *(*first)->fact](const Step* step) {
                return step->fact == nullptr ||
                       std::tie(step->fact->event, step->fact->name, step->fact->t) !=
                           std::tie(like.event, like.name, like.t);
            });
        mark_links({first, end}, names, markings);
        first = std::find_if(end, listed.end(), is_about_a_link);
    }
    fold_retries(listed, markings);
    return markings;
}

}  // namespace ghostsim::traces::page
