#pragma once

#include <ghostsim/scenarios/fuzz/courier.hpp>

namespace ghostsim::scenarios {

/// What a generated run asks of a protocol that lists its steps.
class PlainWorkload {
public:
    /// Both must outlive the workload.
    PlainWorkload(Draft& draft, Courier& courier);

    void offer_moves(Mix& mix);

private:
    using Maker = Action (PlainWorkload::*)(EntityId);

    /// Adds the action, or else does something to get a real for it.
    void with_real(Maker make);
    [[nodiscard]] const EntitySpec& spec_of(EntityId entity) const;
    Point point_for(EntityId entity);
    Party mover_of(EntityId entity);
    ScriptId script(EntityId owner);

    Action change(EntityId entity);
    Action jump(EntityId entity);
    Action walk(EntityId entity);
    Action hop(EntityId entity);
    Action teleport(EntityId entity);
    Action timer(EntityId entity);
    Action give(EntityId entity);
    Action save(EntityId entity);
    Action request(EntityId entity);
    Action destroy(EntityId entity);

    void calls();
    void hook();
    void zigzag();
    void session();
    void reshape();
    void ask_from_base();

    Draft* draft_;
    Dice* dice_;
    Courier* courier_;
    const Protocol* protocol_;
    std::uint32_t bounce_percent_;
    std::uint32_t scripted_percent_;
};

}  // namespace ghostsim::scenarios
