#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/explore.hpp>

namespace ghostsim::peers {

/// Lamport's TwoPhase, rule for rule as in two_phase_commit.pml. A message that was sent can be
/// received any number of times. No choice is an action, so the search is depth-first, like
/// SPIN's.
class TwoPhaseCommit final : public sim::Explorable {
public:
    static constexpr unsigned manager_count_max = 16;

    explicit TwoPhaseCommit(unsigned manager_count) : all_((1U << manager_count) - 1) {}

    [[nodiscard]] std::unique_ptr<Explorable> clone() const override {
        return std::make_unique<TwoPhaseCommit>(*this);
    }
    bool assign(const Explorable& other) override {
        state_ = static_cast<const TwoPhaseCommit&>(other).state_;
        return true;
    }
    void serialise(sim::Writer& writer) const override { writer(state_); }

    Standing examine(std::vector<sim::Choice>& choices) const override {
        const auto offer = [&](bool is_enabled, Rule rule, Managers manager = 0) {
            if (is_enabled) {
                choices.emplace_back().code = manager << 8U | static_cast<unsigned>(rule);
            }
        };
        const bool is_open = state_.decision == Decision::open;
        const Managers working = ~(state_.prepared | state_.committed | state_.aborted);
        offer(is_open && state_.heard == all_, Rule::commit);
        offer(is_open, Rule::abort);
        for (Managers manager = 1; manager <= all_; manager <<= 1U) {
            offer(is_open && (state_.sent_prepared & manager) != 0, Rule::hear_prepared, manager);
            offer((working & manager) != 0, Rule::prepare, manager);
            offer((working & manager) != 0, Rule::give_up, manager);
            offer(state_.decision == Decision::committed, Rule::hear_commit, manager);
            offer(state_.decision == Decision::aborted, Rule::hear_abort, manager);
        }
        return Standing::busy;
    }

    Effect apply(sim::Choice choice) override {
        const Managers manager = choice.code >> 8U;
        switch (static_cast<Rule>(choice.code & 0xffU)) {
            case Rule::commit:
                state_.decision = Decision::committed;
                break;
            case Rule::abort:
                state_.decision = Decision::aborted;
                break;
            case Rule::hear_prepared:
                state_.heard |= manager;
                break;
            case Rule::prepare:
                state_.prepared |= manager;
                state_.sent_prepared |= manager;
                break;
            case Rule::give_up:
                state_.aborted |= manager;
                break;
            case Rule::hear_commit:
                state_.prepared &= ~manager;
                state_.aborted &= ~manager;
                state_.committed |= manager;
                break;
            case Rule::hear_abort:
                state_.prepared &= ~manager;
                state_.committed &= ~manager;
                state_.aborted |= manager;
                break;
        }
        return state_.committed != 0 && state_.aborted != 0 ? Effect::violated : Effect::taken;
    }

private:
    /// A set of resource managers, one to a bit.
    using Managers = std::uint32_t;
    enum class Decision : std::uint8_t { open, committed, aborted };
    enum class Rule : std::uint8_t {
        commit,
        abort,
        hear_prepared,
        prepare,
        give_up,
        hear_commit,
        hear_abort
    };

    struct State {
        /// A manager that is in none of these three is working.
        Managers prepared = 0;
        Managers committed = 0;
        Managers aborted = 0;
        Managers sent_prepared = 0;
        /// By the coordinator.
        Managers heard = 0;
        Decision decision = Decision::open;
    };

    Managers all_;
    State state_;
};

}  // namespace ghostsim::peers
