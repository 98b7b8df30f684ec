#include <ghostsim/scenarios/fuzz/draft.hpp>

namespace ghostsim::scenarios {

using namespace std::chrono_literals;

Draft::Draft(Scenario& target, Dice& source)
    : scenario(target),
      dice(source),
      whereabouts(target.world),
      entity_focus_percent_(dice.trait({0U, 50U, 90U, 90U})),
      app_focus_percent_(dice.trait({0U, 20U, 40U})),
      app_in_focus_(dice.pick(target.world.apps)) {}

void Draft::wait_up_to(Duration most) {
    const Duration duration = dice.between(1, most / 1ms) * 1ms;
    waited_ += duration;
    add(step::Wait{duration});
}

void Draft::deliver(sim::Link link, std::optional<std::uint32_t> count) {
    add(step::Deliver{only(link), count});
    if (!count) {
        whereabouts.note_emptied(link);
    }
}

EntityId Draft::entity() {
    return dice.chance(entity_focus_percent_) ? EntityId{0} : any_entity();
}

NodeId Draft::app() {
    return dice.chance(app_focus_percent_) ? app_in_focus_ : dice.pick(scenario.world.apps);
}

EntityId Draft::any_entity() {
    return id_at<EntityId>(dice.below(scenario.world.entities.size()));
}

EntityId Draft::other_than(EntityId entity) {
    const std::size_t count = scenario.world.entities.size();
    return id_at<EntityId>((index_of(entity) + 1 + dice.below(count - 1)) % count);
}

NodeId Draft::any_node() {
    return id_at<NodeId>(dice.below(scenario.world.names.nodes.size()));
}

void Mix::offer(std::uint32_t percent, std::uint32_t usual_weight, Move move) {
    if (dice_->includes(percent)) {
        lots_.insert(lots_.end(), dice_->weight(usual_weight),
                     static_cast<std::uint8_t>(moves_.size()));
        moves_.push_back(std::move(move));
    }
}

}  // namespace ghostsim::scenarios
