#pragma once

#include <cstdint>
#include <optional>

#include <ghostsim/scenarios/fuzz/draft.hpp>

namespace ghostsim::scenarios {

/// Makes single actions for a generated world, and the scripts that they carry.
class RandomActions {
public:
    /// Switches some kinds of script off for the whole run.
    explicit RandomActions(Draft& draft);

    Point point_for(EntityId entity);

    Action jump(EntityId entity);
    Action walk(EntityId entity);
    Action change(EntityId entity);
    Action teleport(EntityId entity, Party from);
    Action timer(EntityId entity);
    Action call(EntityId entity, int depth = 0);
    std::string_view callback(EntityId entity);
    Action hook(EntityId entity, std::string_view callback, int depth = 0);
    /// The cell entity destroys itself in some callback.
    Action doom(EntityId entity);
    Action create(EntityId entity);
    [[nodiscard]] Action destroy(EntityId entity, Party from) const;
    /// To clients, or by way of the entity's other half.
    Action relayed_call(EntityId entity);
    Action aoi_rule(EntityId player);
    Action ride(EntityId entity);
    /// Any that concerns clients, the database or vehicles.
    Action cast_action(EntityId entity);
    /// Nothing if the cell that it picked is in the middle of a change.
    std::optional<Action> reshape();

    [[nodiscard]] bool has_base(EntityId entity) const {
        return world_->entities[index_of(entity)].has_base;
    }
    ScriptId add_script(Script script);

private:
    bool chance(std::uint32_t percent) { return dice_->chance(percent); }
    SpaceId space();
    ScriptId script(EntityId owner, Party side, int depth);
    Action cell_script_action(EntityId entity, int depth);
    action::Cut cut_in(SpaceId space);

    Draft* draft_;
    WorldSpec* world_;
    Dice* dice_;
    std::uint32_t bounce_percent_;
    std::uint32_t scripted_call_percent_;
    /// How often a script acts on an entity other than its own.
    std::uint32_t meddling_percent_;
    bool scripts_teleport_;
    bool scripts_destroy_;
    bool has_large_values_;
    /// Whether cells are added where the space never had one.
    bool spreads_spaces_;
    std::int32_t last_value_ = 0;
};

}  // namespace ghostsim::scenarios
