#include <algorithm>
#include <array>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>
#include <ghostsim/scenarios/shrink/renaming.hpp>
#include <ghostsim/scenarios/shrink/transcription.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

using namespace std::chrono_literals;

bool widen_with(Trials& trials, std::uint64_t seed, std::size_t place, const Step& step) {
    Scenario candidate = trials.best();
    const bool is_last = place == candidate.steps.size();
    insert_at(candidate.steps, place, step);
    if (trials.widen(candidate, seed)) {
        return true;
    }
    // Holds and faults end with the last step, which may be too soon.
    candidate.steps.push_back({step::Settle{}});
    return (is_last || !is<step::Settle>(trials.steps().back())) && trials.widen(candidate, seed);
}

/// Two messages arrive at the same moment: one of them is hurried, held or delayed.
bool order_messages(Trials& trials, std::uint64_t seed, const Recording& recording) {
    std::vector<std::pair<sim::Link, std::size_t>> seen;
    for (const Recording::Passage& passage : recording.passages) {
        if (contains(seen, std::pair(passage.link, passage.step))) {
            continue;
        }
        seen.emplace_back(passage.link, passage.step);
        const sim::LinkSet links = only(passage.link);
        const std::size_t after = std::min(passage.step + 1, trials.steps().size());
        if (widen_with(trials, seed, passage.step, {step::Hold{links}}) ||
            widen_with(trials, seed, after, {step::Deliver{links}})) {
            return true;
        }
    }
    return std::ranges::any_of(recording.passages, [&](const Recording::Passage& passage) {
        return widen_with(trials, seed, passage.step,
                          {sim::PacketFault{sim::PacketFault::Kind::delay, only(passage.link),
                                            passage.kind, 1, 500us}});
    });
}

/// A step falls on the same moment as a tick or an arrival.
bool shift_steps(Trials& trials, std::uint64_t seed) {
    for (std::size_t place = 0; place <= trials.steps().size(); ++place) {
        for (const Duration shift : std::initializer_list<Duration>{500us, 1ms, 10ms}) {
            if (widen_with(trials, seed, place, {step::Wait{shift}})) {
                return true;
            }
        }
    }
    return false;
}

/// A message and a tick fall on the same moment.
bool shift_latency(Trials& trials, std::uint64_t seed) {
    const Duration latency = trials.best().network.quality.latency_max;
    return std::ranges::any_of(std::array{latency + 1ms, latency * 9 / 10}, [&](Duration other) {
        return trials.widen(with_fixed_network(trials.best(), other), seed);
    });
}

/// The seed orders a cell's reals. If each of two does to the other what one did, either may go
/// first.
bool mirror_scripts(Trials& trials, std::uint64_t seed) {
    const std::size_t entity_count = trials.world().entities.size();
    for (std::size_t index = 0; index < trials.steps().size(); ++index) {
        const auto* on = action_in<action::On>(trials.steps()[index]);
        for (std::size_t other = 0; on != nullptr && other < entity_count; ++other) {
            const auto twin = id_at<EntityId>(other);
            if (twin == on->entity || on->script == no_script) {
                continue;
            }
            const Renaming swap{.entities = {{on->entity, twin}, {twin, on->entity}}};
            Scenario candidate = trials.best();
            Script script = candidate.world.scripts[index_of(on->script)];
            if (!std::ranges::all_of(
                    script, [&](Action& action) { return swap.apply(action, candidate.world); })) {
                continue;
            }
            const auto id = id_at<ScriptId>(candidate.world.scripts.size());
            candidate.world.scripts.push_back(std::move(script));
            insert_at(candidate.steps, index, {action::On{twin, on->callback, id, on->is_lasting}});
            if (trials.widen(std::move(candidate), seed)) {
                return true;
            }
        }
    }
    return false;
}

/// Steps order every message, as the scenario's own seed did.
bool order_all_messages(Trials& trials, std::uint64_t seed, const Recording& recording) {
    if (!trials.best().crowds.empty()) {
        return false;
    }
    const Scenario ordered = with_deliveries(trials.best(), recording, every_link(), trials);
    const std::optional<Scenario> failing = trials.reproduce(ordered);
    return failing && trials.widen(*failing, seed);
}

}  // namespace

bool settle_tie(Trials& trials, std::uint64_t seed) {
    if (trials.is_spent()) {
        return false;
    }
    const Recording recording = record(trials.best(), trials);
    return shift_latency(trials, seed) || order_messages(trials, seed, recording) ||
           shift_steps(trials, seed) || mirror_scripts(trials, seed) ||
           order_all_messages(trials, seed, recording);
}

}  // namespace ghostsim::scenarios::shrinking
