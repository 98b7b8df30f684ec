#include <algorithm>
#include <array>

#include <ghostsim/scenarios/fuzz/plain_faults.hpp>

namespace ghostsim::scenarios {

using namespace std::chrono_literals;

void PlainFaults::offer_moves(Mix& mix) {
    mix.offer(kinds_.has(FaultKind::crash) ? 100 : 0, 1, [this] { crash(); });
    for (const FaultKind kind :
         {FaultKind::partition, FaultKind::pause, FaultKind::slow, FaultKind::drift}) {
        mix.offer(kinds_.has(kind) ? 100 : 0, 1, [this, kind] { begin_spell(kind); });
    }
}

void PlainFaults::end_if_due() {
    if (ending_ && draft_->waited() >= ending_due_) {
        draft_->scenario.steps.push_back(*std::exchange(ending_, std::nullopt));
    }
}

NodeId PlainFaults::victim() {
    const Whereabouts::Entity& known = draft_->whereabouts.of(draft_->entity());
    if (known.is_in_flight() && dice_->chance(80)) {
        return dice_->chance(50) ? known.journey.from : known.journey.to;
    }
    return known.host != no_node && dice_->chance(50) ? known.host : draft_->app();
}

void PlainFaults::crash() {
    const auto members = std::ranges::count_if(draft_->scenario.world.apps, [&](NodeId app) {
        return draft_->whereabouts.is_member(app);
    });
    if (members > 1 && dice_->chance(15)) {
        draft_->add(Action(action::Crash{victim(), dice_->chance(60), dice_->chance(50)}));
        draft_->wait_up_to(dice_->chance(50) ? 1500ms : 50ms);
    }
}

void PlainFaults::begin_spell(FaultKind kind) {
    if (ending_) {
        draft_->wait_up_to(300ms);
        return;
    }
    const NodeId node = dice_->chance(75) ? victim() : draft_->any_node();
    ending_due_ = draft_->waited() + dice_->pick(std::array<Duration, 5>{50ms, 300ms, 1s, 3s, 8s});
    if (kind == FaultKind::partition) {
        sim::Partition cut{.sides = {{node}, {}}, .is_one_way = dice_->chance(30)};
        for (std::size_t index = 0; index < draft_->scenario.world.names.nodes.size(); ++index) {
            if (index != index_of(node) && (cut.sides[1].empty() || dice_->chance(80))) {
                cut.sides[1].push_back(id_at<NodeId>(index));
            }
        }
        draft_->add(std::move(cut));
        ending_ = {step::Heal{}};
    } else if (kind == FaultKind::pause) {
        draft_->add(Action(action::Pause{node}));
        ending_ = {Action(action::Resume{node})};
    } else if (kind == FaultKind::slow) {
        draft_->add(Action(action::Slow{node, dice_->between(1, 15) * 100ms}));
        ending_ = {Action(action::Slow{node})};
    } else {
        draft_->add(Action(action::Drift{node, dice_->between(-30, 30) * 10'000}));
        ending_ = {Action(action::Drift{node})};
    }
}

}  // namespace ghostsim::scenarios
