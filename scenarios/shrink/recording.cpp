#include <algorithm>
#include <map>

#include <ghostsim/scenarios/run/live_run.hpp>
#include <ghostsim/scenarios/shrink/recording.hpp>
#include <ghostsim/sim/simulation.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

class Recorder final : public FactSink {
public:
    Recorder(const Protocol& protocol, Time start, Recording& recording)
        : protocol_(&protocol), start_(start), recording_(&recording) {}

    void on(const Fact& fact) override {
        const Time t = fact.t - start_;
        const std::size_t step = recording_->step_times.size() - 1;
        recording_->entries.push_back({fact.event, fact.node, fact.peer, fact.entity,
                                       std::string(fact.name), fact.id, fact.handler, t, step});
        if (fact.event == Event::send) {
            passage_indexes_[fact.id] = recording_->passages.size();
            recording_->passages.push_back({{fact.node, fact.peer}, kind_of(fact.name), step, t});
        } else if (Recording::Passage* lost = passage_in(fact, Event::packet_drop)) {
            ++lost->drop_count;
        } else if (Recording::Passage* passage = passage_in(fact, Event::receive);
                   passage != nullptr && passage->arrival_count++ == 0) {
            passage->arrived = t;
            passage->handler = fact.handler;
        }
    }

private:
    [[nodiscard]] sim::MessageKinds kind_of(std::string_view message) const {
        const auto found = std::ranges::find(protocol_->messages, message);
        return found == protocol_->messages.end()
                   ? 0
                   : sim::MessageKinds{1} << (found - protocol_->messages.begin());
    }

    Recording::Passage* passage_in(const Fact& fact, Event event) {
        const auto found =
            fact.event == event ? passage_indexes_.find(fact.id) : passage_indexes_.end();
        return found == passage_indexes_.end() ? nullptr : &recording_->passages[found->second];
    }

    const Protocol* protocol_;
    Time start_;
    Recording* recording_;
    std::map<std::uint64_t, std::size_t> passage_indexes_;
};

}  // namespace

Recording record(const Scenario& scenario, Trials& trials) {
    const WorldSpec world = populated_world(scenario);
    LiveRun live(scenario, world);
    live.set_up();
    const sim::Simulation& simulation = live.cluster().simulation();
    const Time start = simulation.now();

    Recording recording{.step_times = {Time{}}};
    Recorder recorder(*scenario.protocol, start, recording);
    live.observe_with(&recorder);
    for (std::size_t index = 0; index < scenario.steps.size(); ++index) {
        if (live.is_sound()) {
            live.take_step(index);
        }
        recording.step_times.push_back(simulation.now() - start);
    }
    if (live.is_sound()) {
        live.finish();
    }
    recording.end = simulation.now() - start;
    trials.spend(simulation.packet_counts().sent + recording.entries.size());
    return recording;
}

}  // namespace ghostsim::scenarios::shrinking
