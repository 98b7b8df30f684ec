#include <array>

#include <ghostsim/scenarios/fuzz/random_faults.hpp>

namespace ghostsim::scenarios {

using namespace std::chrono_literals;

void RandomFaults::offer_moves(Mix& mix) {
    const bool has_priorities = dice_->manner() == Manner::prioritised;
    mix.offer(has_priorities ? 25 : 35, 1, [this] { strike(); });
    mix.offer(has_priorities ? 5 : 25, 1, [this] { partition(); });
    mix.offer(15, 1, [this] { fire(); });
}

void RandomFaults::heal_if_due() {
    if (heal_due_ && draft_->waited() >= *heal_due_) {
        heal_due_.reset();
        draft_->add(step::Heal{});
    }
}

void RandomFaults::strike() {
    using Kind = sim::PacketFault::Kind;
    sim::PacketFault fault{
        .kind = dice_->pick(std::array{Kind::drop, Kind::drop, Kind::duplicate, Kind::delay})};
    if (dice_->chance(50)) {
        fault.links = {only(draft_->any_node()), {.is_everyone = true}};
    } else {
        fault.links = every_link();
        fault.messages = sim::MessageKinds{1}
                         << dice_->below(draft_->scenario.protocol->messages.size());
    }
    fault.count = static_cast<std::uint32_t>(dice_->between(1, 3));
    fault.delay = fault.kind == Kind::delay ? dice_->between(1, 15) * 100ms : 0ms;
    draft_->add(std::move(fault));
}

void RandomFaults::partition() {
    if (heal_due_) {
        heal_due_ = draft_->waited();
        heal_if_due();
        return;
    }
    sim::Partition partition{.sides = {{}, {}}, .is_one_way = dice_->chance(40)};
    const NodeId loner = draft_->any_node();
    const std::size_t loner_side = dice_->below(2);
    for (std::size_t index = 0; index < draft_->scenario.world.names.nodes.size(); ++index) {
        const bool joins_loner = index == index_of(loner) ||
                                 (!partition.sides[1 - loner_side].empty() && dice_->chance(20));
        partition.sides[joins_loner ? loner_side : 1 - loner_side].push_back(id_at<NodeId>(index));
    }
    if (dice_->chance(40)) {
        partition.flapping = {dice_->between(1, 30) * 10ms, dice_->between(1, 30) * 10ms};
    }
    heal_due_ = draft_->waited() + dice_->pick(std::array<Duration, 4>{30ms, 100ms, 500ms, 3s});
    draft_->add(std::move(partition));
}

void RandomFaults::fire() {
    draft_->add(step::Fire{draft_->any_node(), static_cast<std::uint32_t>(dice_->below(
                                                   draft_->scenario.protocol->timers.size()))});
}

}  // namespace ghostsim::scenarios
