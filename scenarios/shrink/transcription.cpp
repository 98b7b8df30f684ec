#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/transcription.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

using namespace std::chrono_literals;

std::vector<sim::PacketFault> faults_of(const Recording::Passage& passage,
                                        std::optional<Duration> lateness_min) {
    using Kind = sim::PacketFault::Kind;
    const sim::LinkSet links = only(passage.link);
    const Duration lateness = passage.arrived - passage.sent;
    std::vector<sim::PacketFault> faults;
    if (passage.drop_count > 0) {
        faults.push_back({Kind::drop, links, passage.kind, passage.drop_count});
    } else if (lateness_min && lateness >= *lateness_min) {
        faults.push_back({Kind::delay, links, passage.kind, 1, lateness / 1ms * 1ms});
    }
    if (passage.arrival_count > 1) {
        faults.push_back({Kind::duplicate, links, passage.kind});
    }
    return faults;
}

/// Writes the steps while they run, since only the run can tell how many deliveries a message
/// takes: each of them flushes the sender, which cuts its bundles differently.
class DeliveryWriter final : public Improviser {
public:
    DeliveryWriter(Scenario& scenario, const Recording& recording, const sim::LinkSet& links)
        : original_steps_(std::exchange(scenario.steps, {{step::Hold{links}}})),
          steps_(&scenario.steps),
          recording_(&recording),
          links_(links) {}

    void on(const Fact& fact) override {
        if (has_begun_ && fact.event == Event::receive) {
            --owed_[{fact.peer, fact.node}];
        }
    }

    bool add_steps() override {
        has_begun_ = true;
        const std::size_t count = steps_->size();
        while (steps_->size() == count && advance()) {
        }
        return steps_->size() > count;
    }

private:
    bool advance() {
        if (owed_[awaited_] > 0 &&
            std::exchange(owed_before_, owed_[awaited_]) != owed_[awaited_]) {
            steps_->push_back({step::Deliver{only(awaited_), 1}});
            return true;
        }
        const std::vector<Recording::Entry>& entries = recording_->entries;
        const bool has_entry = next_entry_ < entries.size();
        if (next_step_ < original_steps_.size() &&
            (!has_entry || next_step_ <= entries[next_entry_].step)) {
            take_original_step();
            return true;
        }
        if (has_entry) {
            await(entries[next_entry_++]);
        }
        return has_entry;
    }

    void take_original_step() {
        const std::size_t index = next_step_++;
        const Step& step = original_steps_[index];
        if (is<Action>(step) || is<step::Fire>(step) || (!passes_time(step) && reaches_out(step))) {
            wait_until(recording_->step_times[index]);
            steps_->push_back(step);
        }
    }

    /// Whether the step bears on links that are left to themselves.
    [[nodiscard]] bool reaches_out(const Step& step) const {
        const sim::LinkSet* links = links_of(step);
        const auto is_inside = [](const sim::NodeSet& inner, const sim::NodeSet& outer) {
            return outer.is_everyone ||
                   (!inner.is_everyone && std::ranges::all_of(inner.nodes, [&](NodeId node) {
                       return outer.contains(node);
                   }));
        };
        return links != nullptr &&
               !(is_inside(links->from, links_.from) && is_inside(links->to, links_.to));
    }

    void await(const Recording::Entry& entry) {
        if (const sim::Link link{entry.peer, entry.node};
            entry.event == Event::receive && links_.contains(link)) {
            awaited_ = link;
            owed_before_ = 0;
            if (++owed_[link] > 0) {
                wait_until(entry.t);
            }
        }
    }

    void wait_until(Time time) {
        if (time > now_) {
            steps_->push_back({step::Wait{time - now_}});
            now_ = time;
        }
    }

    std::vector<Step> original_steps_;
    std::vector<Step>* steps_;
    const Recording* recording_;
    sim::LinkSet links_;
    bool has_begun_ = false;
    std::size_t next_step_ = 0;
    std::size_t next_entry_ = 0;
    Time now_{};
    /// By how many messages each link is behind the recording.
    std::map<sim::Link, std::int64_t> owed_;
    sim::Link awaited_;
    /// Before the last delivery on the awaited link. One that brings nothing is not repeated.
    std::int64_t owed_before_ = 0;
};

}  // namespace

Scenario with_fixed_network(Scenario scenario, Duration latency) {
    scenario.network = {.quality = {latency, latency}};
    return scenario;
}

Scenario with_named_faults(const Scenario& scenario, const Recording& recording,
                           std::optional<Duration> lateness_min) {
    std::vector<Step> old_steps = scenario.steps;
    // Faults end with the last step.
    old_steps.push_back({step::Settle{}});
    Scenario result = scenario;
    result.steps.clear();
    std::set<std::pair<sim::Link, std::uint64_t>> packets;
    auto passage = recording.passages.begin();
    for (std::size_t index = 0; index < old_steps.size(); ++index) {
        for (; passage != recording.passages.end() && passage->step == index; ++passage) {
            // Messages that arrived together shared a packet, or waited for the first.
            if (packets.emplace(passage->link, passage->handler).second) {
                for (sim::PacketFault& fault : faults_of(*passage, lateness_min)) {
                    result.steps.push_back({std::move(fault)});
                }
            }
        }
        result.steps.push_back(old_steps[index]);
    }
    return result;
}

Scenario with_deliveries(const Scenario& scenario, const Recording& recording,
                         const sim::LinkSet& links, Trials& trials) {
    Scenario result = scenario;
    DeliveryWriter writer(result, recording, links);
    const Outcome outcome = improvise(result, writer);
    trials.spend(result.steps.size() + outcome.stats.packets + outcome.stats.messages);
    return result;
}

}  // namespace ghostsim::scenarios::shrinking
