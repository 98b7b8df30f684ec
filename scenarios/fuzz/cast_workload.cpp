#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/fuzz/cast_workload.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {

using namespace std::chrono_literals;

CastWorkload::CastWorkload(Draft& draft) : draft_(&draft), dice_(&draft.dice), actions_(draft) {
    const std::vector<EntitySpec>& entities = draft.scenario.world.entities;
    for (std::size_t index = 0; index < entities.size(); ++index) {
        if (entities[index].has_client()) {
            players_.push_back(id_at<EntityId>(index));
        }
    }
}

void CastWorkload::offer_moves(Mix& mix) {
    const std::vector<EntitySpec>& entities = draft_->scenario.world.entities;
    const auto persists = [](const EntitySpec& entity) {
        return std::ranges::any_of(entity.properties, &PropertySpec::is_persistent);
    };
    if (!players_.empty()) {
        // A handshake takes three ticks, which the couriers' pauses alone seldom reach.
        mix.offer(90, 4, [this] { draft_->wait_up_to(300ms); });
        mix.offer(80, 4, [this] { add(actions_.change(draft_->any_entity())); });
        mix.offer(50, 2, [this] { change_session(); });
        mix.offer(40, 2, [this] { steer(); });
        mix.offer(70, 3, [this] { approach(); });
        mix.offer(40, 2, [this] { flit(); });
        mix.offer(40, 2, [this] { call_from_client(); });
        mix.offer(40, 2, [this] { add(actions_.relayed_call(draft_->any_entity())); });
        mix.offer(50, 3, [this] { add(actions_.aoi_rule(player())); });
        mix.offer(20, 1, [this] { trim_history(); });
    }
    if (std::ranges::any_of(entities, persists)) {
        mix.offer(players_.empty() ? 95 : 35, 3, [this] { save(); });
        mix.offer(35, 1, [this] { retire_base(); });
        mix.offer(20, 1, [this] { add(actions_.cast_action(draft_->entity())); });
    }
    if (std::ranges::any_of(entities, &EntitySpec::is_vehicle)) {
        mix.offer(80, 3, [this] { add(actions_.ride(draft_->any_entity())); });
        mix.offer(60, 2, [this] { approach(); });
    }
}

EntityId CastWorkload::player() {
    return dice_->pick(players_);
}

void CastWorkload::change_session() {
    const EntityId entity = player();
    // As most games would: nothing is left of a player who has gone.
    if (dice_->chance(20)) {
        add(action::On{entity, "onClientDeath",
                       actions_.add_script({action::DestroyCellEntity{entity}})});
        add(action::On{entity, "onLoseCell", actions_.add_script({action::DestroyBase{entity}})});
    }
    if (dice_->chance(60)) {
        add(action::Logout{entity});
        draft_->wait_up_to(dice_->chance(50) ? 5ms : 300ms);
    }
    if (dice_->chance(85)) {
        add(action::Login{entity});
    }
}

void CastWorkload::steer() {
    const EntityId entity = player();
    add(action::Move{entity, actions_.point_for(entity),
                     dice_->pick(std::array{0, 0, 50, 300}) * metre, Party::client});
}

void CastWorkload::approach() {
    const EntityId entity = draft_->any_entity();
    add(action::Move{entity,
                     point_near(draft_->whereabouts.of(draft_->other_than(entity)).at, *dice_)});
}

/// In and out of a player's view, or off and on its CellApp, faster than the handshake.
void CastWorkload::flit() {
    const EntityId viewer = player();
    const EntityId entity = draft_->other_than(viewer);
    const bool is_by_ghost = dice_->chance(draft_->is_manual() ? 70 : 20);
    const Duration pause_max = dice_->chance(50) ? 30ms : 200ms;
    for (auto left = dice_->between(2, 4); left > 0; --left) {
        const Whereabouts::Entity& known = draft_->whereabouts.of(viewer);
        const bool comes = left % 2 == 1;
        if (!is_by_ghost || known.host == no_node) {
            add(action::Move{entity,
                             comes ? point_near(known.at, *dice_) : actions_.point_for(entity)});
        } else {
            add(comes ? Action(action::Ghost{entity, known.host})
                      : Action(action::Unghost{entity, known.host}));
        }
        add(actions_.change(entity));
        draft_->wait_up_to(pause_max);
    }
}

void CastWorkload::call_from_client() {
    const EntityId caller = player();
    action::Call call{.entity = caller,
                      .name = dice_->pick(std::array{"cheat", "poke", "poke", "wave"}),
                      .from = Party::client};
    if (dice_->chance(35)) {
        const Names& names = draft_->scenario.world.names;
        call.entity = draft_->other_than(caller);
        call.from = node_named(client_name_of(names.of(caller)), names);
    } else if (dice_->chance(30)) {
        call.to = Party::base;
    } else if (dice_->chance(20)) {
        call.script = actions_.add_script({actions_.teleport(caller, Party::cell)});
    }
    add(std::move(call));
}

/// Minutes pass at once, on the CellApp of a Witness.
void CastWorkload::trim_history() {
    const std::span timers = draft_->scenario.protocol->timers;
    const auto trim =
        static_cast<std::uint32_t>(std::ranges::find(timers, "historyTrim") - timers.begin());
    const NodeId host = draft_->whereabouts.of(player()).host;
    const NodeId app = host == no_node || dice_->chance(30) ? draft_->app() : host;
    for (auto left = dice_->between(1, 3); left > 0; --left) {
        draft_->add(step::Fire{app, trim});
    }
}

void CastWorkload::save() {
    const EntityId entity = draft_->entity();
    for (auto left = dice_->between(1, 2); left > 0 && actions_.has_base(entity); --left) {
        add(actions_.change(entity));
        add(dice_->chance(90)
                ? Action(action::Save{entity, dice_->chance(70) ? Party::base : Party::cell})
                : Action(action::Backup{entity}));
    }
}

/// Only a login brings a Base back, so one without a client seldom goes.
void CastWorkload::retire_base() {
    const EntityId entity = draft_->entity();
    const EntitySpec& spec = draft_->scenario.world.entities[index_of(entity)];
    if (!spec.has_base || (!spec.has_client() && dice_->chance(70))) {
        return;
    }
    if (dice_->chance(60)) {
        add(action::On{entity, "onLoseCell", actions_.add_script({action::DestroyBase{entity}})});
        add(action::DestroyCellEntity{entity});
        draft_->wait_up_to(100ms);
    } else {
        add(action::DestroyBase{entity});
    }
    if (spec.has_client()) {
        add(action::Login{entity});
    }
}

}  // namespace ghostsim::scenarios
