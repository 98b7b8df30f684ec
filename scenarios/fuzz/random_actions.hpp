#pragma once

#include <cstdint>
#include <optional>

#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios {

/// Makes single actions for a generated world, and the scripts that they carry.
class RandomActions {
public:
    /// Switches some kinds of script off for the whole run.
    RandomActions(Scenario& scenario, sim::Random& random);

    /// The first entities get most of the attention, since races need several actions on one.
    EntityId entity();
    NodeId app();
    SpaceId space();
    Point point_for(EntityId entity);

    Action jump(EntityId entity);
    Action walk(EntityId entity);
    Action change(EntityId entity);
    Action teleport(EntityId entity, Half from);
    Action timer(EntityId entity);
    Action call(EntityId entity, int depth = 0);
    Action hook(EntityId entity, int depth = 0);
    Action create(EntityId entity);
    [[nodiscard]] Action destroy(EntityId entity, Half from) const;
    Action reshape();

    [[nodiscard]] bool has_base(EntityId entity) const {
        return world_->entities[index_of(entity)].has_base;
    }
    ScriptId add_script(Script script);

private:
    bool chance(std::uint32_t percent) { return random_->happens(sim::percent(percent)); }
    ScriptId script(EntityId owner, Half side, int depth);
    Action cell_script_action(EntityId entity, int depth);
    action::Cut cut_in(SpaceId space);

    const Protocol* protocol_;
    WorldSpec* world_;
    sim::Random* random_;
    std::uint32_t focus_percent_;
    std::uint32_t bounce_percent_;
    std::uint32_t scripted_call_percent_;
    bool scripts_teleport_;
    bool scripts_destroy_;
    bool has_large_values_;
    std::int32_t last_value_ = 0;
};

}  // namespace ghostsim::scenarios
