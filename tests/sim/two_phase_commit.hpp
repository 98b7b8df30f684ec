#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include <ghostsim/sim/codec.hpp>
#include <ghostsim/sim/explore.hpp>

// Two-phase commit as Gray and Lamport specify it in "Consensus on Transaction Commit". A message
// that was sent can be received at any time, and any number of times.

namespace ghostsim::sim::toy {

class TwoPhaseCommit final : public Explorable {
public:
    struct Options {
        std::size_t manager_count = 3;
        /// The coordinator commits once this many are prepared.
        std::size_t quorum = manager_count;
        bool receiving_is_action = true;
        bool is_assignable = true;
    };

    explicit TwoPhaseCommit(const Options& options)
        : options_(options), managers_(options.manager_count) {}

    [[nodiscard]] std::unique_ptr<Explorable> clone() const override {
        return std::make_unique<TwoPhaseCommit>(*this);
    }

    bool assign(const Explorable& other) override {
        if (options_.is_assignable) {
            *this = static_cast<const TwoPhaseCommit&>(other);
        }
        return options_.is_assignable;
    }

    void serialise(Writer& writer) const override { writer(decision_, managers_); }

    Standing examine(std::vector<Choice>& choices) const override {
        const auto offer = [&](bool is_enabled, Rule rule, std::size_t manager = 0) {
            if (is_enabled) {
                choices.push_back(
                    {static_cast<std::uint32_t>(manager << 8U | static_cast<unsigned>(rule)),
                     options_.receiving_is_action || rule < Rule::hear_prepared});
            }
        };
        const bool is_open = decision_ == Phase::working;
        offer(is_open && count_of(&Manager::is_heard, true) >= options_.quorum, Rule::commit);
        offer(is_open, Rule::abort);
        for (std::size_t index = 0; index < managers_.size(); ++index) {
            const Manager& manager = managers_[index];
            offer(manager.phase == Phase::working, Rule::prepare, index);
            offer(manager.phase == Phase::working, Rule::give_up, index);
            offer(is_open && manager.has_sent_prepared, Rule::hear_prepared, index);
            // A manager that gave up never commits, whatever it hears.
            offer(!is_open && manager.phase != Phase::aborted, Rule::hear_decision, index);
        }
        return !is_open && count_of(&Manager::phase, decision_) == managers_.size()
                   ? Standing::at_rest
                   : Standing::busy;
    }

    Effect apply(Choice choice) override {
        Manager& manager = managers_.at(choice.code >> 8U);
        switch (static_cast<Rule>(choice.code & 0xffU)) {
            case Rule::commit:
                decision_ = Phase::committed;
                break;
            case Rule::abort:
                decision_ = Phase::aborted;
                break;
            case Rule::prepare:
                manager.phase = Phase::prepared;
                manager.has_sent_prepared = true;
                break;
            case Rule::give_up:
                manager.phase = Phase::aborted;
                break;
            case Rule::hear_prepared:
                manager.is_heard = true;
                break;
            case Rule::hear_decision:
                manager.phase = decision_;
                break;
        }
        const bool disagree = count_of(&Manager::phase, Phase::committed) > 0 &&
                              count_of(&Manager::phase, Phase::aborted) > 0;
        return disagree ? Effect::violated : Effect::taken;
    }

private:
    enum class Phase : std::uint8_t { working, prepared, committed, aborted };
    enum class Rule : std::uint8_t {
        commit,
        abort,
        prepare,
        give_up,
        hear_prepared,
        hear_decision
    };

    struct Manager {
        Phase phase = Phase::working;
        bool has_sent_prepared = false;
        /// By the coordinator.
        bool is_heard = false;
    };

    template <class Value>
    [[nodiscard]] std::size_t count_of(Value Manager::* field, Value value) const {
        return std::ranges::count(managers_, value, field);
    }

    Options options_;
    Phase decision_ = Phase::working;
    std::vector<Manager> managers_;
};

}  // namespace ghostsim::sim::toy
