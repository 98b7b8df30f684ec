#include <optional>

#include <ghostsim/scenarios/fuzz/cast_workload.hpp>
#include <ghostsim/scenarios/fuzz/coverage.hpp>
#include <ghostsim/scenarios/fuzz/plain_faults.hpp>
#include <ghostsim/scenarios/fuzz/plain_workload.hpp>
#include <ghostsim/scenarios/fuzz/process_faults.hpp>
#include <ghostsim/scenarios/fuzz/random_faults.hpp>
#include <ghostsim/scenarios/fuzz/random_steps.hpp>
#include <ghostsim/scenarios/fuzz/workload.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

/// More steps than any one turn adds.
constexpr std::size_t turn_length_max = 32;

/// What a run may spend after its last fork.
constexpr std::size_t fork_budget = 400;

/// Well below the minute after which a silent channel is given up (CHAN-16).
constexpr Duration waited_max = 30s;

class StepWriter final : public Improviser {
public:
    StepWriter(Scenario& scenario, Dice& dice, FaultKinds kinds, std::span<const Fork> forks,
               Coverage* coverage)
        : draft_(scenario, dice),
          forks_(forks),
          coverage_(coverage),
          budget_(dice.manner() == Manner::prioritised
                      ? dice.pick(std::array{400U, 800U, 1500U})
                      : dice.pick(std::array{50U, 200U, 500U, 1000U})),
          has_network_faults_(kinds.has(FaultKind::network)),
          faults_(draft_),
          mix_(dice) {
        if (scenario.protocol->steps.empty()) {
            process_faults_.emplace(draft_, kinds);
        } else {
            plain_faults_.emplace(draft_, kinds);
        }
        // The running cluster views the text of the steps, so they must never move.
        scenario.steps.reserve((forks.empty() ? budget_ : forks.back().step + fork_budget) +
                               (2 * turn_length_max));
        courier_ = dice.manner() == Manner::prioritised ? make_priority_courier(draft_)
                                                        : make_random_courier(draft_);
        choose_mix();
    }

    void on(const Fact& fact) override {
        draft_.whereabouts.on(fact);
        if (coverage_ != nullptr) {
            coverage_->on(fact, draft_.whereabouts, step_count());
        }
    }

    void on_refusal() override {
        if (process_faults_) {
            process_faults_->on_refusal();
        }
    }

    bool add_steps() override {
        if (process_faults_ && process_faults_->restart_manager_if_rested()) {
            return true;
        }
        const std::size_t count = step_count();
        for (; !forks_.empty() && forks_.front().step <= count; forks_ = forks_.subspan(1)) {
            take(forks_.front());
        }
        if ((forks_.empty() && spent() >= budget_) || draft_.waited() >= waited_max) {
            return false;
        }
        faults_.heal_if_due();
        process_faults_ ? process_faults_->end_if_due() : plain_faults_->end_if_due();
        while (step_count() == count) {
            if (!courier_->take_turn()) {
                budget_ = 0;
            }
            if (step_count() == count) {
                mix_.make_move();
            }
        }
        sim::expect(step_count() <= count + turn_length_max, "a turn adds only a few steps");
        return true;
    }

private:
    [[nodiscard]] std::size_t step_count() const { return draft_.scenario.steps.size(); }

    /// In steps. Time counts too, since each tick brings a heartbeat for each pair of CellApps.
    [[nodiscard]] std::size_t spent() const {
        const std::size_t app_count = draft_.scenario.world.apps.size();
        return step_count() + (draft_.waited() / 100ms * (app_count * app_count + 8) / 4);
    }

    void choose_mix() {
        mix_ = Mix(draft_.dice);
        if (plain_faults_) {
            plain_workload_.emplace(draft_, *courier_).offer_moves(mix_);
        } else {
            workload_.emplace(draft_, *courier_).offer_moves(mix_);
            cast_workload_.emplace(draft_).offer_moves(mix_);
        }
        if (has_network_faults_) {
            faults_.offer_moves(mix_);
        }
        process_faults_ ? process_faults_->offer_moves(mix_) : plain_faults_->offer_moves(mix_);
        courier_->offer_moves(mix_);
    }

    void take(const Fork& fork) {
        draft_.dice = Dice(fork.seed, draft_.dice.manner());
        budget_ = spent() + fork_budget;
        if (fork.changes_mix) {
            choose_mix();
        }
    }

    Draft draft_;
    /// Those that are still ahead.
    std::span<const Fork> forks_;
    Coverage* coverage_;
    std::size_t budget_;
    std::unique_ptr<Courier> courier_;
    std::optional<Workload> workload_;
    std::optional<CastWorkload> cast_workload_;
    std::optional<PlainWorkload> plain_workload_;
    bool has_network_faults_;
    RandomFaults faults_;
    /// One of the two.
    std::optional<ProcessFaults> process_faults_;
    std::optional<PlainFaults> plain_faults_;
    Mix mix_;
};

}  // namespace

Outcome take_random_steps(Scenario& scenario, Dice& dice, FaultKinds kinds,
                          std::span<const Fork> forks, Coverage* coverage) {
    StepWriter writer(scenario, dice, kinds, forks, coverage);
    return improvise(scenario, writer);
}

}  // namespace ghostsim::scenarios
