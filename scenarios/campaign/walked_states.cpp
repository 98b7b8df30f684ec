#include <ghostsim/scenarios/campaign/walked_states.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/traces/states/walk.hpp>

namespace ghostsim::scenarios {
namespace {

struct StateCounter final : FactSink {
    void on(const Fact& fact) override { tally.add(walk.read(fact)); }

    traces::states::Walk walk;
    traces::states::Tally tally;
};

}  // namespace

traces::states::Tally states_walked_by(const Scenario& scenario) {
    StateCounter counter;
    run(scenario, {.purpose = Purpose::search, .observer = &counter});
    return std::move(counter.tally);
}

}  // namespace ghostsim::scenarios
