#pragma once

#include <atomic>
#include <cstdint>
#include <span>
#include <vector>

#include <ghostsim/scenarios/explore.hpp>
#include <ghostsim/scenarios/explore/frozen_run.hpp>
#include <ghostsim/sim/explore.hpp>

namespace ghostsim::scenarios::exploring {

/// What is the same in every state of one search.
struct Rules {
    const Plan* plan;
    const ExploreOptions* options;
    Symmetry symmetry;
    /// Set once a timer has work on a path that may not time out again.
    std::atomic<bool>* has_met_timeout_bound;
    /// By step of the script: set once some path has taken it.
    std::span<std::atomic<bool>> was_taken;
};

/// A frozen run with what is left of its bounds: it knows which choices the search has.
///
/// The partial-order reduction rests on mute nodes (Outlook::is_mute). A delivery to one neither
/// enables nor changes anything on another node, so it can wait until that node stops being mute,
/// or until nothing else is left. Then one node at a time takes its packets, in every order.
class State final : public sim::Explorable {
public:
    /// The rules must outlive the state and its copies.
    State(const Rules& rules, const FrozenRun& run);

    [[nodiscard]] std::unique_ptr<sim::Explorable> clone() const override {
        return std::make_unique<State>(*this);
    }
    void serialise(sim::Writer& writer) const override;
    Standing examine(std::vector<sim::Choice>& choices) const override;
    Effect apply(sim::Choice choice) override;
    bool assign(const sim::Explorable& other) override {
        *this = static_cast<const State&>(other);
        return true;
    }

    [[nodiscard]] FrozenRun& run() { return run_; }

private:
    struct Prospects;

    [[nodiscard]] bool is_in_script() const { return next_step_ < rules_->plan->script.size(); }
    [[nodiscard]] bool postpones() const {
        return rules_->options->uses_partial_order && !is_in_script() && !may_crash_;
    }

    [[nodiscard]] std::vector<NodeId> addresses_to_order(NodeId node, NodeId sender) const;
    void offer_in_each_order(sim::Choice choice, NodeId node, NodeId sender,
                             std::vector<sim::Choice>& choices) const;
    void offer_script_step(const Prospects& prospects, std::vector<sim::Choice>& choices) const;
    /// Returns the nodes that would perform them.
    NodeMask offer_actions(const Prospects& prospects, std::vector<sim::Choice>& choices) const;
    void offer_deliveries(const Prospects& prospects, NodeMask actors,
                          std::vector<sim::Choice>& choices) const;

    void pretend_order(std::uint32_t number, NodeId node, NodeId sender);
    bool take_script_step(std::uint32_t order);
    [[nodiscard]] bool forwards_for_ever() const;

    const Rules* rules_;
    FrozenRun run_;
    std::uint32_t next_step_ = 0;
    std::uint32_t moves_left_;
    std::uint32_t timeouts_left_;
    /// Once on each path. Until then no delivery can wait, since the crash may lose it.
    bool may_crash_;
};

}  // namespace ghostsim::scenarios::exploring
