#include <array>

#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/layout.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>
#include <ghostsim/scenarios/shrink/renaming.hpp>
#include <ghostsim/sim/random.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

constexpr std::size_t tries_per_action = 150;
constexpr std::size_t tries_max = 1500;

/// How many steps the walk may be above the best scenario.
constexpr std::size_t detour_max = 3;

/// Small random changes to one scenario. None adds an action.
class Tweaker {
public:
    Tweaker(Scenario& scenario, sim::Random& random)
        : scenario_(&scenario), steps_(&scenario.steps), random_(&random) {}

    void remove_action() {
        if (const std::optional<std::size_t> index = any_action()) {
            erase_at(*steps_, *index);
        }
    }

    void tweak() {
        constexpr std::array tweaks{&Tweaker::remove_step, &Tweaker::move_step,
                                    &Tweaker::move_step,   &Tweaker::add_delivery,
                                    &Tweaker::add_hold,    &Tweaker::add_settle,
                                    &Tweaker::re_aim_step, &Tweaker::re_aim_rest,
                                    &Tweaker::move_start,  &Tweaker::replace_action};
        if (!steps_->empty()) {
            (this->*random_->pick(tweaks))();
        }
    }

private:
    std::size_t any_step() { return random_->below(steps_->size()); }
    NodeId any_app() { return random_->pick(scenario_->world.apps); }

    std::optional<std::size_t> any_action() {
        std::vector<std::size_t> indexes;
        for (std::size_t index = 0; index < steps_->size(); ++index) {
            if (is<Action>((*steps_)[index])) {
                indexes.push_back(index);
            }
        }
        return indexes.empty() ? std::nullopt : std::optional(random_->pick(indexes));
    }

    std::pair<NodeId, NodeId> two_apps() {
        const std::vector<NodeId>& apps = scenario_->world.apps;
        const std::size_t first = random_->below(apps.size());
        return {apps[first], apps[(first + 1 + random_->below(apps.size() - 1)) % apps.size()]};
    }
    sim::LinkSet any_link() {
        const auto [from, to] = two_apps();
        return only({from, to});
    }

    void add(Step step) { insert_at(*steps_, random_->below(steps_->size() + 1), std::move(step)); }

    void remove_step() { erase_at(*steps_, any_step()); }
    void move_step() {
        const std::size_t index = any_step();
        Step step = std::move((*steps_)[index]);
        erase_at(*steps_, index);
        add(std::move(step));
    }
    void add_delivery() { add({step::Deliver{any_link()}}); }
    void add_hold() { add({step::Hold{any_link()}}); }
    void add_settle() { add({step::Settle{}}); }

    void re_aim(std::size_t first, std::size_t end) {
        const auto [one, other] = two_apps();
        swap_of(one, other).apply(*scenario_, first, end);
    }
    void re_aim_step() {
        const std::size_t index = any_step();
        re_aim(index, index + 1);
    }
    void re_aim_rest() { re_aim(any_step(), steps_->size()); }

    void move_start() {
        const auto entity = id_at<EntityId>(random_->below(scenario_->world.entities.size()));
        start_on(scenario_->world, entity, any_app());
    }

    /// Only where steps place the entities anyway.
    void replace_action() {
        const std::optional<std::size_t> index = any_action();
        if (!index || scenario_->world.placement != Placement::manual) {
            return;
        }
        const auto entity = id_at<EntityId>(random_->below(scenario_->world.entities.size()));
        const NodeId app = any_app();
        (*steps_)[*index] = {random_->pick(std::array<Action, 3>{action::Offload{entity, app},
                                                                 action::Ghost{entity, app},
                                                                 action::Unghost{entity, app}})};
    }

    Scenario* scenario_;
    std::vector<Step>* steps_;
    sim::Random* random_;
};

}  // namespace

void rearrange(Trials& trials) {
    if (trials.world().apps.empty() || trials.world().entities.empty() || trials.steps().empty()) {
        return;
    }
    sim::Random random(trials.runs());
    Scenario here = trials.best();
    const Size start = trials.size();
    const std::size_t tries =
        std::min(tries_max, tries_per_action * (std::max<std::size_t>(start.actions, 1) - 1));
    for (std::size_t tried = 0; tried < tries && !trials.is_spent(); ++tried) {
        Scenario next = here;
        Tweaker tweaker(next, random);
        if (random.happens(sim::percent(50))) {
            tweaker.remove_action();
        }
        for (auto left = random.between(1, 2); left > 0; --left) {
            tweaker.tweak();
        }
        if (next.steps.size() > trials.steps().size() + detour_max) {
            continue;
        }
        if (std::optional<Scenario> failing = trials.reproduce(next)) {
            here = std::move(*failing);
            const bool is_shorter =
                count_actions(here) < start.actions || here.steps.size() < trials.steps().size();
            if (is_shorter && trials.offer(here)) {
                return;
            }
        }
    }
}

}  // namespace ghostsim::scenarios::shrinking
