#include <algorithm>
#include <array>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/layout.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>
#include <ghostsim/scenarios/shrink/transcription.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

using namespace std::chrono_literals;

constexpr Duration plain_latency = 1ms;
constexpr std::size_t guesses_max = 1500;

/// More walkers than this are not worth a line each.
constexpr std::size_t listed_walkers_max = 100;

std::array<Duration, 3> likely_latencies(const sim::LinkQuality& quality) {
    return {quality.latency_min, (quality.latency_min + quality.latency_max) / 2,
            quality.latency_max};
}

/// Tries the quality that `place(scenario)` gives without each of its chances.
template <class Place>
void calm(Trials& trials, const Place& place) {
    for (const auto chance :
         {&sim::LinkQuality::drop, &sim::LinkQuality::duplicate, &sim::LinkQuality::reorder}) {
        trials.attempt([&](Scenario& scenario) { place(scenario).*chance = {}; });
    }
    for (const Duration latency : likely_latencies(place(trials.best()))) {
        trials.attempt([&](Scenario& scenario) {
            place(scenario).latency_min = place(scenario).latency_max = latency;
        });
    }
}

/// A slow link becomes a hold, or else a delay of all its packets.
void replace_slow_link(Trials& trials, std::size_t index) {
    const sim::LinkOverride slow = trials.best().network.overrides[index];
    std::vector<Step> stand_ins{{step::Hold{slow.links}}};
    for (const Duration latency : likely_latencies(slow.quality)) {
        if (const Duration lag = latency - trials.best().network.quality.latency_min; lag > 0ms) {
            stand_ins.push_back({sim::PacketFault{sim::PacketFault::Kind::delay, slow.links, 0,
                                                  sim::PacketFault::all, lag}});
        }
    }
    for (const Step& stand_in : stand_ins) {
        if (trials.attempt([&](Scenario& scenario) {
                erase_at(scenario.network.overrides, index);
                insert_at(scenario.steps, 0, stand_in);
                scenario.steps.push_back({step::Settle{}});
            })) {
            return;
        }
    }
}

bool offer_at_either_level(Trials& trials, Scenario candidate) {
    if (trials.offer(candidate)) {
        return true;
    }
    const bool was_link = candidate.level == sim::NetworkLevel::link;
    candidate.level = was_link ? sim::NetworkLevel::packet : sim::NetworkLevel::link;
    return trials.offer(candidate);
}

/// A fault that strikes this message, or the acknowledgement of it.
Step any_fault_for(const Recording::Passage& passage, sim::Random& random) {
    const sim::LinkSet links = only(passage.link);
    const auto count = random.pick(std::array{1U, 1U, 2U, sim::PacketFault::all});
    switch (random.below(6)) {
        case 0:
            return {step::Hold{links}};
        case 1:
            return {sim::PacketFault{sim::PacketFault::Kind::duplicate, links, passage.kind}};
        case 2:
            return {sim::PacketFault{sim::PacketFault::Kind::drop,
                                     only({passage.link.to, passage.link.from}), 0, count}};
        case 3:
            return {sim::PacketFault{sim::PacketFault::Kind::drop, links, passage.kind, count}};
        default:
            return {sim::PacketFault{
                sim::PacketFault::Kind::delay, links, passage.kind, count,
                random.pick(std::array<Duration, 6>{5ms, 20ms, 50ms, 100ms, 300ms, 1s})}};
    }
}

/// The wanderer jumps into each cell that it was offloaded to, ahead of the other steps.
bool retrace_wanderer(Trials& trials, EntityId entity) {
    const EntitySpec& spec = trials.world().entities[index_of(entity)];
    const std::vector<CellSpec>& cells = trials.world().spaces[index_of(spec.space)].cells;
    std::vector<Step> jumps;
    for (const Recording::Entry& entry : record(trials.best(), trials).entries) {
        const CellSpec* cell = find_by(cells, &CellSpec::app, entry.peer);
        if (entry.event == Event::real_lose && entry.entity == entity && cell != nullptr) {
            jumps.push_back({action::Move{entity, centre_of(cell->rect)}});
            jumps.push_back({step::Until{{.event = Event::real_gain, .entity = entity}}});
        }
    }
    return trials.attempt([&](Scenario& scenario) {
        scenario.world.entities[index_of(entity)].wander_speed = 0;
        scenario.steps.insert(scenario.steps.begin(), jumps.begin(), jumps.end());
    });
}

}  // namespace

void calm_network(Trials& trials) {
    if (has_fixed_network(trials.best()) ||
        trials.offer(with_fixed_network(trials.best(), plain_latency))) {
        return;
    }
    for (const Duration latency : likely_latencies(trials.best().network.quality)) {
        if (trials.offer(with_fixed_network(trials.best(), latency))) {
            return;
        }
    }
    const auto override_count = [&] { return trials.best().network.overrides.size(); };
    trials.remove_stretches(override_count,
                            [](Scenario& scenario, std::size_t first, std::size_t count) {
                                erase_at(scenario.network.overrides, first, count);
                            });
    calm(trials, [](auto& scenario) -> auto& { return scenario.network.quality; });
    for (std::size_t index = override_count(); index-- > 0;) {
        calm(trials,
             [&](auto& scenario) -> auto& { return scenario.network.overrides[index].quality; });
        replace_slow_link(trials, index);
    }
}

void spell_out_network(Trials& trials) {
    if (has_fixed_network(trials.best()) || trials.is_spent()) {
        return;
    }
    const Recording recording = record(trials.best(), trials);
    const Scenario calm = with_fixed_network(trials.best(), plain_latency);
    for (const auto lateness_min : {std::optional<Duration>(), {200ms}, {30ms}, {3ms}}) {
        if (offer_at_either_level(trials, with_named_faults(calm, recording, lateness_min))) {
            return;
        }
    }
    if (!calm.crowds.empty()) {
        return;
    }
    const sim::LinkSet between_apps{{.nodes = calm.world.apps}, {.nodes = calm.world.apps}};
    for (const sim::LinkSet& links : {between_apps, every_link()}) {
        for (const sim::NetworkLevel level : {sim::NetworkLevel::packet, sim::NetworkLevel::link}) {
            Scenario leveled = calm;
            leveled.level = level;
            if (trials.offer(with_deliveries(leveled, recording, links, trials))) {
                return;
            }
        }
    }
}

void guess_faults(Trials& trials) {
    if (has_fixed_network(trials.best()) || trials.is_spent()) {
        return;
    }
    const Recording recording = record(trials.best(), trials);
    const auto latencies = likely_latencies(trials.best().network.quality);
    sim::Random random(trials.runs());
    for (std::size_t guess = 0; guess < guesses_max && !recording.passages.empty(); ++guess) {
        const Duration latency = guess % 2 == 0 ? plain_latency : random.pick(latencies);
        Scenario candidate = with_fixed_network(trials.best(), latency);
        candidate.steps.push_back({step::Settle{}});
        std::vector<std::size_t> struck(random.between(1, 4));
        std::ranges::generate(struck, [&] { return random.below(recording.passages.size()); });
        std::ranges::sort(struck, std::greater());
        for (const std::size_t index : struck) {
            const Recording::Passage& passage = recording.passages[index];
            insert_at(candidate.steps, passage.step, any_fault_for(passage, random));
        }
        if (trials.offer(candidate) || trials.is_spent()) {
            return;
        }
    }
}

void direct_wanderers(Trials& trials) {
    if (!trials.best().crowds.empty() && trials.size().wanderers <= listed_walkers_max) {
        trials.attempt([](Scenario& scenario) {
            scenario.world = populated_world(scenario);
            scenario.crowds.clear();
        });
    }
    for (std::size_t index = 0; index < trials.world().entities.size(); ++index) {
        const EntitySpec entity = trials.world().entities[index];
        if (entity.wander_speed == 0 || trials.is_spent() ||
            retrace_wanderer(trials, id_at<EntityId>(index))) {
            continue;
        }
        for (const CellSpec& cell :
             std::vector(trials.world().spaces[index_of(entity.space)].cells)) {
            if (trials.attempt([&](Scenario& scenario) {
                    scenario.world.entities[index].wander_speed = 0;
                    insert_at(scenario.steps, 0,
                              {action::Move{id_at<EntityId>(index), centre_of(cell.rect),
                                            entity.wander_speed}});
                })) {
                break;
            }
        }
    }
}

}  // namespace ghostsim::scenarios::shrinking
