#include <array>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/workload.hpp>

namespace ghostsim::scenarios {

using namespace std::chrono_literals;
using Cell = Whereabouts::Cell;

Workload::Workload(Draft& draft, Courier& courier)
    : draft_(&draft),
      dice_(&draft.dice),
      courier_(&courier),
      actions_(draft),
      nimble_percent_(dice_->trait({0U, 80U, 95U, 95U})),
      shed_percent_(dice_->trait({0U, 0U, 50U, 90U})),
      cling_percent_(dice_->trait({0U, 50U, 90U})),
      ambush_percent_(dice_->trait({0U, 10U, 30U, 60U})) {}

void Workload::offer_moves(Mix& mix) {
    struct Offer {
        Move move;
        std::uint32_t manual_percent;
        std::uint32_t automatic_percent;
        std::uint32_t weight;
    };
    static constexpr auto offers = std::to_array<Offer>({
        {&Workload::change, 70, 90, 3},
        {&Workload::hop, 95, 15, 10},
        {&Workload::haunt, 90, 10, 6},
        {&Workload::jump, 15, 70, 4},
        {&Workload::walk, 10, 70, 2},
        {&Workload::herd, 0, 40, 2},
        {&Workload::zigzag, 0, 30, 1},
        {&Workload::circle, 0, 30, 1},
        {&Workload::teleport, 45, 45, 2},
        {&Workload::timer, 15, 25, 1},
        {&Workload::die_and_return, 35, 35, 2},
    });
    for (const Offer& offer : offers) {
        mix.offer(draft_->is_manual() ? offer.manual_percent : offer.automatic_percent,
                  offer.weight, [this, &offer] { with_real(offer.move); });
    }
    mix.offer(55, 3, [this] { call(draft_->entity()); });
    mix.offer(45, 2, [this] { hook(draft_->entity()); });
    mix.offer(35, 4, [this] { reshape(); });

    for (const Move ambush : {&Workload::call, &Workload::hook, &Workload::die_and_return,
                              &Workload::remove_destination}) {
        if (dice_->includes(45)) {
            ambushes_.push_back(ambush);
        }
    }
}

void Workload::with_real(Move move) {
    const EntityId entity = draft_->entity();
    const Whereabouts::Entity& known = draft_->whereabouts.of(entity);
    if (known.host != no_node) {
        (this->*move)(entity);
    } else if (known.is_in_flight()) {
        if (!ambushes_.empty() && dice_->chance(ambush_percent_)) {
            (this->*dice_->pick(ambushes_))(entity);
        } else {
            courier_->hurry(known.journey);
        }
    } else if (actions_.has_base(entity) && dice_->chance(50)) {
        draft_->add(actions_.create(entity));
    }
}

/// On a starved link, or in the buffers of a CellApp that is behind.
bool Workload::would_wait(EntityId entity, NodeId destination) const {
    const Whereabouts::Entity& known = draft_->whereabouts.of(entity);
    if (courier_->starves({known.host, destination})) {
        return true;
    }
    const NodeId expected = contains(known.haunts, destination) ? known.host : no_node;
    return known.accepted_on(destination) != expected &&
           std::ranges::any_of(draft_->whereabouts.busy_links(), [&](sim::Link link) {
               return link.to == destination && courier_->starves(link);
           });
}

void Workload::change(EntityId entity) {
    draft_->add(actions_.change(entity));
}

void Workload::jump(EntityId entity) {
    draft_->add(actions_.jump(entity));
}

void Workload::walk(EntityId entity) {
    draft_->add(actions_.walk(entity));
}

/// Entities that cross a border together are offloaded in one pass.
void Workload::herd(EntityId leader) {
    const Point to = actions_.point_for(leader);
    for (std::size_t index = 0; index < draft_->scenario.world.entities.size(); ++index) {
        if (const auto entity = id_at<EntityId>(index);
            draft_->whereabouts.of(entity).host != no_node) {
            draft_->add(Action(action::Move{entity, to}));
        }
    }
}

void Workload::zigzag(EntityId entity) {
    dance(entity, dice_->chance(50) ? std::array{Point{-1, 1}, Point{1, 1}}
                                    : std::array{Point{1, -1}, Point{1, 1}});
}

void Workload::circle(EntityId entity) {
    dance(entity, std::array{Point{-1, -1}, Point{1, -1}, Point{1, 1}, Point{-1, 1}});
}

/// Jumps among points around a spot, with a pass between each two.
void Workload::dance(EntityId entity, std::span<const Point> offsets) {
    const SpaceId space = draft_->whereabouts.of(entity).space;
    const Rect rect = dice_->pick(draft_->scenario.world.spaces[index_of(space)].cells).rect;
    const Point corner{dice_->chance(50) ? rect.low.x : rect.high.x,
                       dice_->chance(50) ? rect.low.z : rect.high.z};
    const Distance radius = dice_->pick(std::array{1, 5, 40}) * metre;
    for (std::size_t index = 0, count = dice_->between(3, 6); index < count; ++index) {
        const Point offset = offsets[index % offsets.size()];
        draft_->add(Action(action::Move{
            entity, {corner.x + (offset.x * radius), corner.z + (offset.z * radius)}}));
        change(entity);
        draft_->wait_up_to(150ms);
    }
}

/// Chained and return moves.
void Workload::hop(EntityId entity) {
    const NodeId former_host = draft_->whereabouts.of(entity).former_host;
    hop_to(entity, former_host != no_node && dice_->chance(15) ? former_host : draft_->app());
}

void Workload::hop_to(EntityId entity, NodeId destination) {
    const Whereabouts::Entity& known = draft_->whereabouts.of(entity);
    if (destination == known.host ||
        draft_->whereabouts.cell(known.space, destination) == Cell::none ||
        (would_wait(entity, destination) && dice_->chance(nimble_percent_))) {
        return;
    }
    draft_->add(Action(action::Offload{entity, destination}));
    courier_->see_off({known.host, destination});
}

void Workload::haunt(EntityId entity) {
    const Whereabouts::Entity& known = draft_->whereabouts.of(entity);
    NodeId app = no_node;
    if (!known.haunts.empty() && dice_->chance(shed_percent_)) {
        app = dice_->pick(known.haunts);
    } else {
        app = dice_->chance(cling_percent_) ? draft_->app_in_focus() : draft_->app();
    }
    if (contains(known.haunts, app)) {
        draft_->add(Action(action::Unghost{entity, app}));
    } else if (app != known.host && draft_->whereabouts.cell(known.space, app) != Cell::none) {
        draft_->add(Action(action::Ghost{entity, app}));
    }
}

void Workload::teleport(EntityId entity) {
    const Party from = actions_.has_base(entity) && dice_->chance(20) ? Party::base : Party::cell;
    draft_->add(actions_.teleport(entity, from));
}

void Workload::timer(EntityId entity) {
    draft_->add(actions_.timer(entity));
}

/// Destruction, often in mid-move, and a new life that meets the remains of the old one.
void Workload::die_and_return(EntityId entity) {
    if (!actions_.has_base(entity) && dice_->chance(95)) {
        return;
    }
    if (actions_.has_base(entity) && dice_->chance(60)) {
        draft_->add(Action(
            action::On{entity, "onLoseCell", actions_.add_script({actions_.create(entity)})}));
    }
    const bool is_away = draft_->whereabouts.of(entity).is_in_flight();
    if (dice_->chance(is_away ? 80 : 10)) {
        draft_->add(actions_.doom(entity));
        return;
    }
    const Party from = is_away || dice_->chance(30) ? Party::base : Party::cell;
    if (from == Party::base && !is_away && dice_->chance(60)) {
        hop(entity);
    }
    draft_->add(actions_.destroy(entity, from));
}

/// Now and then for every entity, as the script of their type would be.
void Workload::hook(EntityId entity) {
    const std::string_view callback = actions_.callback(entity);
    const bool is_for_all = dice_->chance(25);
    for (std::size_t index = 0; index < draft_->scenario.world.entities.size(); ++index) {
        if (is_for_all || index == index_of(entity)) {
            draft_->add(actions_.hook(id_at<EntityId>(index), callback));
        }
    }
}

/// A removal takes some ticks, so they pass before the real is hurried on.
void Workload::remove_destination(EntityId entity) {
    const Whereabouts::Entity& known = draft_->whereabouts.of(entity);
    const Cell cell = draft_->whereabouts.cell(known.space, known.journey.to);
    if (cell == Cell::live) {
        draft_->add(Action(action::RemoveCell{known.space, known.journey.to}));
    }
    if (cell != Cell::none) {
        draft_->wait_up_to(600ms);
    }
}

void Workload::call(EntityId entity) {
    for (auto left = dice_->between(1, 3); left > 0; --left) {
        draft_->add(actions_.call(entity));
    }
}

void Workload::reshape() {
    if (draft_->is_manual() && dice_->chance(70) && evacuate(draft_->any_entity())) {
        return;
    }
    if (const std::optional<Action> action = actions_.reshape()) {
        draft_->add(*action);
    }
}

/// Without passes, only steps can empty a cell that is to go. False if the entity is in none.
bool Workload::evacuate(EntityId entity) {
    const Whereabouts::Entity& known = draft_->whereabouts.of(entity);
    const auto is_going = [&](NodeId app) {
        return draft_->whereabouts.cell(known.space, app) != Cell::live;
    };
    if (const auto app = std::ranges::find_if(known.haunts, is_going); app != known.haunts.end()) {
        draft_->add(Action(action::Unghost{entity, *app}));
        return true;
    }
    if (known.host == no_node || !is_going(known.host)) {
        return false;
    }
    hop_to(entity, dice_->pick(draft_->scenario.world.apps));
    return true;
}

}  // namespace ghostsim::scenarios
