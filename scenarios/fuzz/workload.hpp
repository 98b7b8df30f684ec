#pragma once

#include <span>
#include <vector>

#include <ghostsim/scenarios/fuzz/courier.hpp>
#include <ghostsim/scenarios/fuzz/random_actions.hpp>

namespace ghostsim::scenarios {

/// What a generated run asks of its entities and cells.
class Workload {
public:
    /// Both must outlive the workload.
    Workload(Draft& draft, Courier& courier);

    void offer_moves(Mix& mix);

private:
    using Move = void (Workload::*)(EntityId);

    /// Makes the move, or else does something to get a real.
    void with_real(Move move);
    [[nodiscard]] bool would_wait(EntityId entity, NodeId destination) const;

    void change(EntityId entity);
    void jump(EntityId entity);
    void walk(EntityId entity);
    void herd(EntityId leader);
    void zigzag(EntityId entity);
    void circle(EntityId entity);
    void dance(EntityId entity, std::span<const Point> offsets);
    void hop(EntityId entity);
    void hop_to(EntityId entity, NodeId destination);
    void haunt(EntityId entity);
    void teleport(EntityId entity);
    void timer(EntityId entity);
    void die_and_return(EntityId entity);
    void hook(EntityId entity);
    void remove_destination(EntityId entity);
    void call(EntityId entity);
    void reshape();
    bool evacuate(EntityId entity);

    Draft* draft_;
    Dice* dice_;
    Courier* courier_;
    RandomActions actions_;
    /// How often a real shuns a move that would keep it waiting. It then outruns its messages.
    std::uint32_t nimble_percent_;
    /// How often a change of haunts is sure to be a deletion.
    std::uint32_t shed_percent_;
    /// How often it concerns the CellApp in focus.
    std::uint32_t cling_percent_;
    /// How often a real that is on its way gets one of `ambushes_`, instead of being hurried on.
    std::uint32_t ambush_percent_;
    std::vector<Move> ambushes_;
};

}  // namespace ghostsim::scenarios
