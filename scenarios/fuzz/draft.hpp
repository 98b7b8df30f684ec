#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/fuzz/dice.hpp>
#include <ghostsim/scenarios/fuzz/whereabouts.hpp>
#include <ghostsim/scenarios/link_sets.hpp>
#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

/// A scenario whose steps are being written while it runs: what the workload, the faults and the
/// courier share.
class Draft {
public:
    /// Both must outlive the draft.
    Draft(Scenario& target, Dice& source);

    template <class What>
    void add(What what) {
        scenario.steps.push_back({std::move(what)});
    }
    void wait_up_to(Duration most);
    void deliver(sim::Link link, std::optional<std::uint32_t> count = std::nullopt);

    /// One entity and one CellApp get more than their share, since a race needs several things to
    /// happen in one place.
    EntityId entity();
    NodeId app();
    [[nodiscard]] NodeId app_in_focus() const { return app_in_focus_; }
    EntityId any_entity();
    EntityId other_than(EntityId entity);
    NodeId any_node();

    [[nodiscard]] bool is_manual() const { return scenario.world.placement == Placement::manual; }
    [[nodiscard]] Duration waited() const { return waited_; }

    Scenario& scenario;
    Dice& dice;
    Whereabouts whereabouts;

private:
    std::uint32_t entity_focus_percent_;
    std::uint32_t app_focus_percent_;
    NodeId app_in_focus_;
    Duration waited_{};
};

/// The kinds of move that a run makes, each as often as its weight says. A move adds a few steps,
/// or none if it cannot apply just now.
class Mix {
public:
    using Move = std::function<void()>;

    explicit Mix(Dice& dice) : dice_(&dice) {}

    /// Offers a move that `percent` of swarm runs make.
    void offer(std::uint32_t percent, std::uint32_t usual_weight, Move move);
    void make_move() const { moves_[dice_->pick(lots_)](); }

private:
    Dice* dice_;
    std::vector<Move> moves_;
    /// Each move's index, as often as its weight.
    std::vector<std::uint8_t> lots_;
};

}  // namespace ghostsim::scenarios
