#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/courier.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

class RandomCourier final : public Courier {
public:
    explicit RandomCourier(Draft& draft)
        : draft_(&draft),
          dice_(&draft.dice),
          is_lockstep_(draft.is_manual() && dice_->trait({false, true})),
          pause_max_(draft.is_manual() ? dice_->trait<Duration>({20ms, 5ms, 80ms})
                                       : dice_->trait<Duration>({120ms, 20ms, 50ms})),
          hurry_percent_(dice_->trait({60U, is_lockstep_ ? 80U : 0U, 95U, 95U})) {
        if (is_lockstep_) {
            const sim::NodeSet apps{.nodes = draft.scenario.world.apps};
            draft.add(step::Hold{{apps, apps}});
        }
    }

    void offer_moves(Mix& mix) override {
        mix.offer(100, is_lockstep_ ? 2 : 8,
                  [this] { draft_->wait_up_to(dice_->chance(1) ? 800ms : pause_max_); });
        mix.offer(is_lockstep_ ? 100 : 0, 4, [this] { deliver(); });
        mix.offer(is_lockstep_ ? 0 : 65, 3, [this] { hold(); });
    }

    bool take_turn() override { return true; }

    // Handing the real over at once lets it run ahead of its messages.
    void see_off(sim::Link journey) override {
        if (dice_->chance(hurry_percent_)) {
            draft_->deliver(journey);
        }
    }

    void hurry(sim::Link journey) override {
        if (dice_->chance(hurry_percent_)) {
            // Once its own link is empty, the onload is stored behind something from another.
            const bool is_on_link = contains(draft_->whereabouts.busy_links(), journey);
            draft_->deliver({is_on_link ? journey.from : draft_->app(), journey.to});
        }
    }

    [[nodiscard]] bool starves(sim::Link link) const override { return contains(held_, link); }

private:
    void hold() {
        if (held_.size() <= dice_->below(5)) {
            held_.push_back(dice_->chance(70) ? sim::Link{draft_->app(), draft_->app()}
                                              : sim::Link{draft_->any_node(), draft_->any_node()});
            draft_->add(step::Hold{only(held_.back())});
            return;
        }
        std::swap(held_[dice_->below(held_.size())], held_.back());
        if (dice_->chance(40)) {
            draft_->add(step::Release{only(held_.back())});
            held_.pop_back();
        } else if (dice_->chance(60)) {
            draft_->deliver(held_.back(), dice_->between(1, 3));
        } else {
            draft_->deliver(held_.back());
        }
    }

    void deliver() {
        if (const std::vector<sim::Link>& busy = draft_->whereabouts.busy_links(); !busy.empty()) {
            const sim::Link link = dice_->pick(busy);
            draft_->deliver(link, dice_->chance(50) ? std::optional(1U) : std::nullopt);
        }
    }

    Draft* draft_;
    Dice* dice_;
    bool is_lockstep_;
    Duration pause_max_;
    std::uint32_t hurry_percent_;
    std::vector<sim::Link> held_;
};

}  // namespace

std::unique_ptr<Courier> make_random_courier(Draft& draft) {
    return std::make_unique<RandomCourier>(draft);
}

}  // namespace ghostsim::scenarios
