#include <array>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/random_actions.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

constexpr int script_depth_max = 2;

/// Longer than a packet, so that its bundle is cut into fragments.
constexpr std::size_t large_value_size = 2000;

constexpr auto base_callbacks =
    std::to_array<std::string_view>({"onGetCell", "onLoseCell", "onCreateCellFailure"});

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

Action RandomActions::teleport(EntityId entity, Half from) {
    action::Teleport teleport{.entity = entity, .from = from};
    if (from == Half::cell && chance(10)) {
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
    if (from == Half::cell && chance(70)) {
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
    action::Call call{.entity = entity, .name = "poke", .from = Half::cell};
    call.to = has_base(entity) && chance(35) ? Half::base : Half::cell;
    if (depth == 0 && chance(35)) {
        call.from = draft_->app();
    } else if (has_base(entity) && call.to == Half::cell) {
        call.from = Half::base;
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
    const Half side = contains(base_callbacks, callback) ? Half::base : Half::cell;
    if (side == Half::base && !has_base(entity)) {
        return change(entity);
    }
    return action::On{entity, std::string(callback), script(entity, side, depth)};
}

Action RandomActions::doom(EntityId entity) {
    const std::string_view name = callback(entity);
    if (contains(base_callbacks, name)) {
        return hook(entity, name);
    }
    return action::On{entity, std::string(name), add_script({destroy(entity, Half::cell)})};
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

Action RandomActions::destroy(EntityId entity, Half from) const {
    if (from == Half::base && has_base(entity)) {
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

ScriptId RandomActions::add_script(Script script) {
    world_->scripts.push_back(std::move(script));
    return id_at<ScriptId>(world_->scripts.size() - 1);
}

ScriptId RandomActions::script(EntityId owner, Half side, int depth) {
    Script script;
    for (auto left = dice_->between(1, 2); left > 0; --left) {
        if (side == Half::cell) {
            script.push_back(cell_script_action(
                chance(meddling_percent_) ? draft_->any_entity() : owner, depth + 1));
        } else if (scripts_teleport_ && chance(20)) {
            script.push_back(teleport(owner, Half::base));
        } else if (scripts_destroy_ && chance(40)) {
            script.push_back(chance(50) ? create(owner) : destroy(owner, Half::base));
        } else {
            script.push_back(call(owner, depth + 1));
        }
    }
    return add_script(std::move(script));
}

Action RandomActions::cell_script_action(EntityId entity, int depth) {
    if (scripts_teleport_ && chance(40)) {
        return teleport(entity, Half::cell);
    }
    if (scripts_destroy_ && chance(25)) {
        return destroy(entity, Half::cell);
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
