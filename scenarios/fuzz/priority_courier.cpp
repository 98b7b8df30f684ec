#include <algorithm>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/courier.hpp>

namespace ghostsim::scenarios {
namespace {

using namespace std::chrono_literals;

/// Far more deliveries than one move sets off, unless a message goes round in a circle.
constexpr std::uint32_t deliveries_in_a_row_max = 150;

class PriorityCourier final : public Courier {
public:
    explicit PriorityCourier(Draft& draft)
        : draft_(&draft),
          dice_(&draft.dice),
          is_eager_(dice_->chance(draft.is_manual() ? 85 : 30)),
          starves_only_apps_(dice_->chance(60)),
          besieges_(starves_only_apps_ && dice_->chance(60)),
          pause_max_(draft.is_manual() ? dice_->trait<Duration>({3ms, 20ms, 150ms})
                                       : dice_->trait<Duration>({50ms, 150ms, 300ms})),
          hurry_percent_(dice_->trait({3U, 20U, 90U})),
          episode_length_(dice_->trait({30U, 60U, 120U})),
          change_count_(dice_->trait({2U, 4U, 8U})) {
        begin_episode();
    }

    void offer_moves(Mix& mix) override {
        mix.offer(100, draft_->is_manual() ? 2 : 8, [this] { draft_->wait_up_to(pause_max_); });
    }

    bool take_turn() override {
        if (const std::optional<sim::Link> link = first_above_workload()) {
            if (is_change_due_ && may_starve(*link)) {
                is_change_due_ = false;
                starve(*link);
                return true;
            }
            if (is_eager_) {
                draft_->deliver(*link);
                return ++deliveries_in_a_row_ < deliveries_in_a_row_max;
            }
        }
        deliveries_in_a_row_ = 0;
        // Each draw stands alone, so that a fork changes all that comes after it.
        if (is_draining_ || dice_->below(episode_length_) == 0) {
            drain();
        } else if (dice_->below(episode_length_) < change_count_) {
            change_priority();
        }
        return true;
    }

    void see_off(sim::Link /*journey*/) override {}

    // The workload cannot go on, so it is the turn of the highest link that may help.
    void hurry(sim::Link journey) override {
        const std::vector<sim::Link>& busy = draft_->whereabouts.busy_links();
        const bool is_on_link = contains(busy, journey);
        const auto link = std::ranges::find_if(starved_, [&](sim::Link starved) {
            return is_on_link ? starved == journey
                              : starved.to == journey.to && contains(busy, starved);
        });
        if (link == starved_.end()) {
            draft_->wait_up_to(std::max<Duration>(pause_max_, 20ms));
        } else if (dice_->chance(hurry_percent_)) {
            draft_->deliver(*link, dice_->chance(30) ? std::optional(1U) : std::nullopt);
        }
    }

    [[nodiscard]] bool starves(sim::Link link) const override { return contains(starved_, link); }

private:
    void begin_episode() {
        is_draining_ = false;
        priority_seed_ = dice_->next();
        for (auto left = dice_->between(besieges_ ? 1 : 0, 2); left > 0; --left) {
            const NodeId from =
                starves_only_apps_ ? dice_->pick(draft_->scenario.world.apps) : draft_->any_node();
            const NodeId to =
                starves_only_apps_ || dice_->chance(60) ? victim() : draft_->any_node();
            if (from != to && !starves({from, to})) {
                starve({from, to});
            }
        }
    }

    /// The workload comes last for a while, and the starved links have their turns.
    void drain() {
        is_draining_ = true;
        if (starved_.empty()) {
            begin_episode();
        } else {
            promote(0);
        }
    }

    void change_priority() {
        if (dice_->below(4) + 1 < starved_.size()) {
            promote(dice_->below(starved_.size()));
        } else {
            is_change_due_ = true;
        }
    }

    [[nodiscard]] bool may_starve(sim::Link link) {
        const std::vector<NodeId>& apps = draft_->scenario.world.apps;
        if (!contains(apps, link.from) || !contains(apps, link.to)) {
            return !starves_only_apps_ && dice_->chance(25);
        }
        return link.to == victim();
    }

    NodeId victim() { return besieges_ ? draft_->app_in_focus() : draft_->app(); }

    void starve(sim::Link link) {
        starved_.insert(starved_.begin() + dice_->between(0, std::ssize(starved_)), link);
        draft_->add(step::Hold{only(link)});
    }

    void promote(std::size_t index) {
        draft_->add(step::Release{only(starved_[index])});
        starved_.erase(starved_.begin() + static_cast<std::ptrdiff_t>(index));
    }

    /// The highest of the busy links that are not starved.
    [[nodiscard]] std::optional<sim::Link> first_above_workload() const {
        const auto priority_of = [&](sim::Link link) {
            return sim::scramble(priority_seed_ ^ (index_of(link.from) << 32U | index_of(link.to)));
        };
        std::optional<sim::Link> first;
        for (const sim::Link link : draft_->whereabouts.busy_links()) {
            if (!starves(link) && (!first || priority_of(link) > priority_of(*first))) {
                first = link;
            }
        }
        return first;
    }

    Draft* draft_;
    Dice* dice_;
    /// Links above the workload deliver by steps, at once. Otherwise they take their latency.
    bool is_eager_;
    bool starves_only_apps_;
    /// Only links into the CellApp in focus starve, so that its buffers grow deep.
    bool besieges_;
    Duration pause_max_;
    std::uint32_t hurry_percent_;
    /// Means: of the moves in an episode, and of its change points.
    std::uint32_t episode_length_;
    std::uint32_t change_count_;

    std::uint64_t priority_seed_ = 0;
    /// The links below the workload, highest first. They are held.
    std::vector<sim::Link> starved_;
    /// A link that is about to deliver will drop below the workload instead.
    bool is_change_due_ = false;
    bool is_draining_ = false;
    std::uint32_t deliveries_in_a_row_ = 0;
};

}  // namespace

std::unique_ptr<Courier> make_priority_courier(Draft& draft) {
    return std::make_unique<PriorityCourier>(draft);
}

}  // namespace ghostsim::scenarios
