#include <array>
#include <string>

#include <ghostsim/scenarios/fuzz/plain_workload.hpp>
#include <ghostsim/scenarios/fuzz/plain_world.hpp>
#include <ghostsim/scenarios/fuzz/random_world.hpp>

namespace ghostsim::scenarios {

using namespace std::chrono_literals;

PlainWorkload::PlainWorkload(Draft& draft, Courier& courier)
    : draft_(&draft),
      dice_(&draft.dice),
      courier_(&courier),
      protocol_(draft.scenario.protocol),
      bounce_percent_(dice_->trait({10U, 0U, 10U, 40U})),
      scripted_percent_(dice_->trait({10U, 0U, 10U, 50U})) {}

void PlainWorkload::offer_moves(Mix& mix) {
    struct Offer {
        std::string_view step;
        Maker make;
        std::uint32_t percent;
        std::uint32_t weight;
    };
    static constexpr auto offers = std::to_array<Offer>({
        {"set", &PlainWorkload::change, 70, 3},
        {"move", &PlainWorkload::jump, 60, 4},
        {"move", &PlainWorkload::walk, 45, 2},
        {"offload", &PlainWorkload::hop, 70, 8},
        {"teleport", &PlainWorkload::teleport, 75, 6},
        {"add_timer", &PlainWorkload::timer, 25, 1},
        {"give", &PlainWorkload::give, 70, 3},
        {"save", &PlainWorkload::save, 40, 2},
        {"request", &PlainWorkload::request, 40, 2},
    });
    const auto if_it_has = [&](std::string_view step, std::uint32_t percent) {
        return has_step(*protocol_, step) ? percent : 0;
    };
    for (const Offer& offer : offers) {
        mix.offer(if_it_has(offer.step, offer.percent), offer.weight,
                  [this, &offer] { with_real(offer.make); });
    }
    const auto rarely = [this](const auto& move) {
        return [this, move] {
            if (dice_->chance(20)) {
                move();
            }
        };
    };
    mix.offer(if_it_has("call", 75), 4, [this] { calls(); });
    mix.offer(35, 2, [this] { hook(); });
    mix.offer(draft_->is_manual() ? 0 : if_it_has("offload", 35), 1, [this] { zigzag(); });
    mix.offer(if_it_has("logout", 35), 1, [this] { session(); });
    mix.offer(if_it_has("add_cell", 30), 1, [this] { reshape(); });
    mix.offer(15, 1, rarely([this] { with_real(&PlainWorkload::destroy); }));
    mix.offer(if_it_has("destroy_cell_entity", 20), 1, rarely([this] { ask_from_base(); }));
    mix.offer(if_it_has("hot_update", 25), 1,
              rarely([this] { draft_->add(Action(action::HotUpdate{})); }));
    mix.offer(if_it_has("shut_down_space", 15), 1, rarely([this] {
                  draft_->add(Action(
                      action::ShutDownSpace{draft_->whereabouts.of(draft_->entity()).space}));
              }));
}

void PlainWorkload::with_real(Maker make) {
    const EntityId entity = draft_->entity();
    const Whereabouts::Entity& known = draft_->whereabouts.of(entity);
    if (known.host != no_node) {
        draft_->add((this->*make)(entity));
    } else if (known.is_in_flight()) {
        dice_->chance(70) ? courier_->hurry(known.journey) : draft_->wait_up_to(30ms);
    }
}

const EntitySpec& PlainWorkload::spec_of(EntityId entity) const {
    return draft_->scenario.world.entities[index_of(entity)];
}

Point PlainWorkload::point_for(EntityId entity) {
    const Whereabouts::Entity& known = draft_->whereabouts.of(entity);
    return dice_->chance(50)
               ? point_near(known.at, *dice_)
               : random_point(draft_->scenario.world.spaces[index_of(known.space)], *dice_);
}

Party PlainWorkload::mover_of(EntityId entity) {
    return spec_of(entity).has_client() && dice_->chance(50) ? Party::client : Party::cell;
}

ScriptId PlainWorkload::script(EntityId owner) {
    static constexpr std::array makers{&PlainWorkload::change, &PlainWorkload::teleport,
                                       &PlainWorkload::teleport, &PlainWorkload::timer};
    Script actions;
    for (auto left = dice_->between(1, 2); left > 0; --left) {
        const Maker make = dice_->pick(makers);
        const bool is_lacking =
            make == &PlainWorkload::teleport && !has_step(*protocol_, "teleport");
        actions.push_back(is_lacking ? jump(owner) : (this->*make)(owner));
    }
    std::vector<Script>& scripts = draft_->scenario.world.scripts;
    scripts.push_back(std::move(actions));
    return id_at<ScriptId>(scripts.size() - 1);
}

Action PlainWorkload::change(EntityId entity) {
    return action::Set{entity, id_at<PropertyId>(dice_->below(spec_of(entity).properties.size())),
                       std::to_string(dice_->below(1000))};
}

Action PlainWorkload::jump(EntityId entity) {
    return action::Move{entity, point_for(entity), 0, mover_of(entity)};
}

Action PlainWorkload::walk(EntityId entity) {
    return action::Move{entity, point_for(entity), dice_->pick(std::array{20, 100, 400}) * metre,
                        mover_of(entity)};
}

Action PlainWorkload::hop(EntityId entity) {
    const NodeId former = draft_->whereabouts.of(entity).former_host;
    return action::Offload{entity, former != no_node && dice_->chance(25) ? former : draft_->app()};
}

Action PlainWorkload::teleport(EntityId entity) {
    const EntityId near = draft_->other_than(entity);
    const NodeId host = draft_->whereabouts.of(near).host;
    return action::Teleport{
        entity, near, host == no_node || dice_->chance(bounce_percent_) ? draft_->app() : host};
}

Action PlainWorkload::timer(EntityId entity) {
    return action::AddTimer{entity, dice_->between(0, 8) * 100ms, dice_->chance(15) ? 700ms : 0ms};
}

Action PlainWorkload::give(EntityId entity) {
    return action::Give{entity, draft_->other_than(entity), dice_->between(1, 2)};
}

Action PlainWorkload::save(EntityId entity) {
    return spec_of(entity).has_base ? Action(action::Save{entity}) : change(entity);
}

Action PlainWorkload::request(EntityId entity) {
    return action::Request{entity, dice_->pick(std::array<Duration, 4>{5ms, 50ms, 300ms, 1s})};
}

Action PlainWorkload::destroy(EntityId entity) {
    return dice_->chance(80) ? action::Destroy{entity}
                             : action::Destroy{draft_->other_than(entity)};
}

void PlainWorkload::calls() {
    const EntityId entity = draft_->entity();
    const EntitySpec& spec = spec_of(entity);
    action::Call call{entity, "poke", draft_->app()};
    if (spec.has_client() && dice_->chance(35)) {
        call.from = Party::client;
    } else if (spec.has_base && dice_->chance(50)) {
        call.from = Party::base;
    } else if (spec.has_base && dice_->chance(20)) {
        call.to = spec.has_client() && dice_->chance(60) ? Party::client : Party::base;
    }
    for (auto left = dice_->between(1, 3); left > 0; --left) {
        const bool has_script = call.to == Party::cell && dice_->chance(scripted_percent_);
        call.script = has_script ? script(entity) : no_script;
        draft_->add(Action(call));
    }
}

void PlainWorkload::hook() {
    const EntityId entity = draft_->entity();
    const std::string callback(dice_->pick(protocol_->callbacks));
    draft_->add(Action(action::On{entity, callback, script(entity)}));
}

/// Short steps across a line near a border, with time for a move between each two.
void PlainWorkload::zigzag() {
    const EntityId entity = draft_->entity();
    const SpaceId space = draft_->whereabouts.of(entity).space;
    const Point centre = random_point(draft_->scenario.world.spaces[index_of(space)], *dice_);
    const Distance radius = dice_->pick(std::array{1, 3, 15}) * metre;
    for (std::int64_t index = 0, count = dice_->between(3, 6); index < count; ++index) {
        const Distance offset = index % 2 == 0 ? radius : -radius;
        draft_->add(Action(action::Move{entity, centre + Point{offset, offset}}));
        draft_->wait_up_to(400ms);
    }
}

void PlainWorkload::session() {
    if (const EntityId entity = draft_->entity(); spec_of(entity).has_client()) {
        draft_->add(dice_->chance(60) ? Action(action::Login{entity}) : action::Logout{entity});
    }
}

void PlainWorkload::reshape() {
    const WorldSpec& world = draft_->scenario.world;
    const auto space = id_at<SpaceId>(dice_->below(world.spaces.size()));
    const NodeId app = draft_->app();
    const Axis axis = dice_->chance(50) ? Axis::x : Axis::z;
    const action::Cut cut{axis, random_point(world.spaces[index_of(space)], *dice_).along(axis)};
    if (draft_->whereabouts.cell(space, app) != Whereabouts::Cell::live) {
        draft_->add(Action(action::AddCell{space, app}));
    } else if (dice_->chance(60)) {
        draft_->add(Action(action::MoveBorder{space, app, cut}));
    } else {
        draft_->add(Action(action::RemoveCell{space, app}));
    }
}

void PlainWorkload::ask_from_base() {
    if (const EntityId entity = draft_->entity(); spec_of(entity).has_base) {
        const bool backs_up = has_step(*protocol_, "backup") && dice_->chance(50);
        draft_->add(backs_up ? Action(action::Backup{entity}) : action::DestroyCellEntity{entity});
    }
}

}  // namespace ghostsim::scenarios
