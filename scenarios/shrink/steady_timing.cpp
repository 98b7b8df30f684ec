#include <array>
#include <ranges>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>
#include <ghostsim/scenarios/shrink/recording.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

/// Whether a reader would recognise the fact as a turn in the story.
bool is_landmark(const Recording::Entry& entry) {
    constexpr std::array landmarks{Event::real_gain,    Event::real_lose,   Event::ghost_create,
                                   Event::ghost_delete, Event::haunt_add,   Event::haunt_remove,
                                   Event::cell_add,     Event::cell_retire, Event::cell_remove,
                                   Event::cell_delete,  Event::base_route,  Event::timer_fire,
                                   Event::receive,      Event::packet_drop};
    return contains(landmarks, entry.event);
}

step::Until until_again(const Recording::Entry& entry, const Scenario& scenario) {
    Pattern pattern{.event = entry.event, .node = entry.node};
    if (scenario.world.entities.size() > 1 &&
        index_of(entry.entity) < scenario.world.entities.size()) {
        pattern.entity = entry.entity;
    }
    if (const std::string_view key = info_of(entry.event).name_key; key == "message") {
        pattern.name = {std::string(key), entry.name};
    }
    return {std::move(pattern)};
}

/// What might stand in for a wait, judging by what happened during it.
std::vector<Step> stand_ins_for_wait(std::size_t index, const Recording& recording,
                                     const Scenario& scenario) {
    constexpr std::size_t landmarks_max = 10;
    std::vector<Step> untils;
    std::vector<Step> messages;
    std::vector<sim::Link> links;
    for (const Recording::Entry& entry : recording.entries | std::views::reverse) {
        if (entry.step != index || !is_landmark(entry)) {
            continue;
        }
        std::vector<Step>& list = entry.event == Event::receive ? messages : untils;
        if (list.size() < landmarks_max) {
            list.push_back({until_again(entry, scenario)});
        }
        if (const sim::Link link{entry.peer, entry.node};
            entry.event == Event::receive && !contains(links, link)) {
            links.push_back(link);
        }
    }
    std::vector<Step> steps{{step::Settle{}}};
    steps.insert(steps.end(), untils.begin(), untils.end());
    for (const sim::Link link : links) {
        steps.push_back({step::Deliver{only(link)}});
    }
    steps.insert(steps.end(), messages.begin(), messages.end());
    return steps;
}

/// Holds for a delay or a partition, and a message's name for a count of packets.
std::vector<Step> stand_ins_for_fault(std::size_t index, const Recording& recording,
                                      const Scenario& scenario) {
    const auto* fault = std::get_if<sim::PacketFault>(&scenario.steps[index].what);
    std::vector<Step> holds;
    std::vector<Step> named;
    std::vector<std::pair<sim::Link, sim::MessageKinds>> seen;
    for (const Recording::Passage& passage : recording.passages) {
        const bool is_struck =
            fault == nullptr ? passage.drop_count > 0 : fault->links.contains(passage.link);
        if (passage.step < index || !is_struck ||
            contains(seen, std::pair(passage.link, passage.kind))) {
            continue;
        }
        seen.emplace_back(passage.link, passage.kind);
        holds.push_back({step::Hold{only(passage.link)}});
        sim::PacketFault exact = fault == nullptr ? sim::PacketFault{} : *fault;
        exact.links = only(passage.link);
        exact.messages = passage.kind;
        named.push_back({exact});
        exact.count = exact.count == 1 ? sim::PacketFault::all : 1;
        named.push_back({exact});
    }
    holds.insert(holds.end(), named.begin(), named.end());
    return holds;
}

std::vector<Step> stand_ins_for(std::size_t index, const Recording& recording,
                                const Scenario& scenario) {
    const Step& step = scenario.steps[index];
    if (is<step::Wait>(step)) {
        return stand_ins_for_wait(index, recording, scenario);
    }
    if (is<sim::PacketFault>(step) || is<sim::Partition>(step)) {
        return stand_ins_for_fault(index, recording, scenario);
    }
    if (step.is_optional) {
        return {{step::Wait{recording.step_times[index + 1] - recording.step_times[index]}}};
    }
    if (is<step::Until>(step) || is<step::Deliver>(step) || is<step::Fire>(step)) {
        return {{step::Settle{}}};
    }
    return {};
}

/// One `settle` often does the work of a string of deliveries and waits.
void settle_instead(Trials& trials) {
    for (std::size_t first = 0; first < trials.steps().size(); ++first) {
        std::size_t end = first;
        while (end < trials.steps().size() && !is<Action>(trials.steps()[end])) {
            ++end;
        }
        while (end > first + 1 && !trials.attempt([&](Scenario& scenario) {
            erase_at(scenario.steps, first, end - first);
            insert_at(scenario.steps, first, {step::Settle{}});
        })) {
            --end;
        }
    }
}

}  // namespace

void steady_timing(Trials& trials) {
    settle_instead(trials);
    Recording recording = record(trials.best(), trials);
    for (std::size_t index = 0; index < trials.steps().size() && !trials.is_spent(); ++index) {
        for (const Step& stand_in : stand_ins_for(index, recording, trials.best())) {
            if (trials.attempt([&](Scenario& scenario) { scenario.steps[index] = stand_in; })) {
                recording = record(trials.best(), trials);
                break;
            }
        }
    }
}

}  // namespace ghostsim::scenarios::shrinking
