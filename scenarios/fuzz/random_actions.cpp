#include <array>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/random_actions.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

constexpr int script_depth_max = 2;
/// A world with players or storage has more.
constexpr std::size_t plain_property_count = 3;

/// Longer than a packet, so that its bundle is cut into fragments.
constexpr std::size_t large_value_size = 2000;

/// Otherwise a script that acts on another entity mostly ends in a script error (CB-3).
bool may_meddle(const WorldSpec& world) {
    const auto option = world.config.find("cellApp/treatAllOtherEntitiesAsGhosts");
    return option != world.config.end() && option->second == 0;
}

}  // namespace

RandomActions::RandomActions(Draft& draft)
    : draft_(&draft),
      world_(&draft.scenario.world),
      dice_(&draft.dice),
      bounce_percent_(dice_->trait({20U, 0U, 60U})),
      scripted_call_percent_(dice_->trait({10U, 0U, 40U})),
      meddling_percent_(may_meddle(*world_) ? dice_->trait({50U, 20U, 90U})
                                            : dice_->trait({5U, 0U, 20U})),
      scripts_teleport_(dice_->includes(60)),
      scripts_destroy_(dice_->includes(50)),
      has_large_values_(dice_->includes(10)),
      spreads_spaces_(dice_->includes(40)) {}

SpaceId RandomActions::space() {
    return id_at<SpaceId>(chance(50) ? 0 : dice_->below(world_->spaces.size()));
}

Point RandomActions::point_for(EntityId entity) {
    return random_point(world_->spaces[index_of(draft_->whereabouts.of(entity).space)], *dice_);
}

Action RandomActions::jump(EntityId entity) {
    return action::Move{entity, point_for(entity)};
}

Action RandomActions::walk(EntityId entity) {
    return action::Move{entity, point_for(entity),
                        dice_->pick(std::array{10, 50, 200, 600}) * metre};
}

Action RandomActions::change(EntityId entity) {
    const std::int32_t value = ++last_value_;
    if (chance(4)) {
        return action::SetVolatile{entity, chance(60)};
    }
    if (chance(12)) {
        return action::Controller{entity, static_cast<std::uint16_t>(dice_->below(2)),
                                  chance(70) ? std::optional(value) : std::nullopt};
    }
    const auto property = id_at<PropertyId>(
        chance(50) ? 0 : dice_->below(world_->entities[index_of(entity)].properties.size()));
    if (has_large_values_ && chance(10)) {
        return action::Set{entity, property, '"' + std::string(large_value_size, 'x') + '"'};
    }
    return action::Set{entity, property, std::to_string(value)};
}

Action RandomActions::teleport(EntityId entity, Party from) {
    action::Teleport teleport{.entity = entity, .from = from};
    if (from == Party::cell && chance(10)) {
        teleport.to = point_for(entity);
        return teleport;
    }
    teleport.near = draft_->any_entity();
    if (teleport.near == entity) {
        teleport.near = draft_->any_entity();
    }
    // A mailbox with a stale address: it bounces, unless a ghost happens to be there.
    if (chance(bounce_percent_)) {
        teleport.app = draft_->app();
    }
    if (from == Party::cell && chance(70)) {
        teleport.to = point_for(teleport.near);
    }
    return teleport;
}

Action RandomActions::timer(EntityId entity) {
    if (chance(15)) {
        return action::CancelTimers{entity};
    }
    return action::AddTimer{entity, dice_->between(1, 5) * 100ms, chance(15) ? 300ms : 0ms};
}

Action RandomActions::call(EntityId entity, int depth) {
    action::Call call{.entity = entity, .name = "poke", .from = Party::cell};
    call.to = has_base(entity) && chance(35) ? Party::base : Party::cell;
    if (depth == 0 && chance(35)) {
        call.from = draft_->app();
    } else if (has_base(entity) && call.to == Party::cell) {
        call.from = Party::base;
    }
    if (depth < script_depth_max && chance(scripted_call_percent_)) {
        call.script = script(entity, call.to, depth);
    }
    return call;
}

// One that has run lately is likely to run again.
std::string_view RandomActions::callback(EntityId entity) {
    const Whereabouts& known = draft_->whereabouts;
    const std::vector<std::string_view>& seen =
        known.of(entity).is_in_flight() ? known.arrival_callbacks() : known.recent_callbacks();
    return !seen.empty() && chance(80) ? dice_->pick(seen)
                                       : dice_->pick(draft_->scenario.protocol->callbacks);
}

Action RandomActions::hook(EntityId entity, std::string_view callback, int depth) {
    const Party side =
        contains(draft_->scenario.protocol->base_callbacks, callback) ? Party::base : Party::cell;
    if (side == Party::base && !has_base(entity)) {
        return change(entity);
    }
    return action::On{entity, std::string(callback), script(entity, side, depth)};
}

Action RandomActions::doom(EntityId entity) {
    const std::string_view name = callback(entity);
    if (contains(draft_->scenario.protocol->base_callbacks, name)) {
        return hook(entity, name);
    }
    return action::On{entity, std::string(name), add_script({destroy(entity, Party::cell)})};
}

Action RandomActions::create(EntityId entity) {
    if (!has_base(entity)) {
        return change(entity);
    }
    action::CreateCellEntity create{.entity = entity};
    if (chance(30)) {
        create.near = draft_->any_entity();
    } else {
        create.space = space();
        create.at = random_point(world_->spaces[index_of(create.space)], *dice_);
    }
    return create;
}

Action RandomActions::destroy(EntityId entity, Party from) const {
    if (from == Party::base && has_base(entity)) {
        return action::DestroyCellEntity{entity};
    }
    return action::Destroy{entity};
}

action::Cut RandomActions::cut_in(SpaceId space) {
    const Axis axis = chance(50) ? Axis::x : Axis::z;
    return {axis, random_point(world_->spaces[index_of(space)], *dice_).along(axis)};
}

std::optional<Action> RandomActions::reshape() {
    const auto where = id_at<SpaceId>(dice_->below(world_->spaces.size()));
    const NodeId app = draft_->app();
    const Whereabouts::Cell cell = draft_->whereabouts.cell(where, app);
    if (cell == Whereabouts::Cell::live) {
        return chance(80) ? Action(action::RemoveCell{where, app})
                          : Action(action::MoveBorder{where, app, cut_in(where)});
    }
    const bool is_listed =
        find_by(world_->spaces[index_of(where)].cells, &CellSpec::app, app) != nullptr;
    if ((cell != Whereabouts::Cell::none && chance(90)) || (!is_listed && !spreads_spaces_)) {
        return std::nullopt;
    }
    return action::AddCell{.space = where,
                           .app = app,
                           .cut = chance(80) ? std::optional(cut_in(where)) : std::nullopt};
}

Action RandomActions::relayed_call(EntityId entity) {
    action::Call call{.entity = entity, .name = chance(50) ? "poke" : "wave", .from = Party::cell};
    if (chance(30)) {
        call.from = draft_->app();
    } else if (has_base(entity) && chance(40)) {
        call.from = Party::base;
    }
    call.to = dice_->pick(std::array{Party::cell, Party::base, Party::client, Party::other_clients,
                                     Party::other_clients, Party::all_clients});
    if (!has_base(entity) ||
        (call.to == Party::client && !world_->entities[index_of(entity)].has_client())) {
        call.to = Party::other_clients;
    }
    if (call.to == Party::cell || call.to == Party::base) {
        call.via = call.to == Party::cell ? Party::base : Party::cell;
    } else if (call.to == Party::client && chance(40)) {
        call.via = chance(50) ? Party::base : Party::cell;
    }
    return call;
}

Action RandomActions::aoi_rule(EntityId player) {
    switch (dice_->below(3)) {
        case 0:
            return action::SetAoiRadius{
                player, dice_->pick(std::array{0, 10, 40, 200, 600, 600, 600}) * metre};
        case 1:
            return action::Withhold{player, draft_->any_entity(), chance(60)};
        default:
            return action::Pin{player, draft_->any_entity(), chance(60)};
    }
}

Action RandomActions::ride(EntityId entity) {
    const std::vector<EntitySpec>& entities = world_->entities;
    const auto vehicle = std::ranges::find(entities, true, &EntitySpec::is_vehicle);
    if (vehicle == entities.end() || entities[index_of(entity)].is_vehicle) {
        return jump(entity);
    }
    return chance(75) ? Action(action::Board{entity, id_at<EntityId>(vehicle - entities.begin())})
                      : Action(action::Alight{entity});
}

Action RandomActions::cast_action(EntityId entity) {
    if (has_base(entity) && chance(30)) {
        return action::Save{entity, chance(60) ? Party::base : Party::cell};
    }
    if (world_->entities[index_of(entity)].has_client() && chance(30)) {
        return aoi_rule(entity);
    }
    if (chance(15)) {
        return action::MakeNoise{entity, 100 * metre};
    }
    return chance(30) ? ride(entity) : relayed_call(entity);
}

ScriptId RandomActions::add_script(Script script) {
    world_->scripts.push_back(std::move(script));
    return id_at<ScriptId>(world_->scripts.size() - 1);
}

ScriptId RandomActions::script(EntityId owner, Party side, int depth) {
    Script script;
    for (auto left = dice_->between(1, 2); left > 0; --left) {
        if (world_->entities.front().properties.size() > plain_property_count && chance(25)) {
            script.push_back(side == Party::base && chance(40) ? Action(action::DestroyBase{owner})
                                                               : cast_action(owner));
        } else if (side == Party::cell) {
            script.push_back(cell_script_action(
                chance(meddling_percent_) ? draft_->any_entity() : owner, depth + 1));
        } else if (scripts_teleport_ && chance(20)) {
            script.push_back(teleport(owner, Party::base));
        } else if (scripts_destroy_ && chance(40)) {
            script.push_back(chance(50) ? create(owner) : destroy(owner, Party::base));
        } else {
            script.push_back(call(owner, depth + 1));
        }
    }
    return add_script(std::move(script));
}

Action RandomActions::cell_script_action(EntityId entity, int depth) {
    if (scripts_teleport_ && chance(40)) {
        return teleport(entity, Party::cell);
    }
    if (scripts_destroy_ && chance(25)) {
        return destroy(entity, Party::cell);
    }
    switch (dice_->below(depth < script_depth_max ? 6 : 5)) {
        case 0:
            return jump(entity);
        case 1:
            return call(entity, depth);
        case 2:
            return timer(entity);
        case 5:
            return hook(entity, callback(entity), depth);
        default:
            return change(entity);
    }
}

}  // namespace ghostsim::scenarios
