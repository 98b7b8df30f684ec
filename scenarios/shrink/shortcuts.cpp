#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/shrink/edits.hpp>
#include <ghostsim/scenarios/shrink/layout.hpp>
#include <ghostsim/scenarios/shrink/passes.hpp>
#include <ghostsim/scenarios/shrink/renaming.hpp>

namespace ghostsim::scenarios::shrinking {
namespace {

/// Where the entities come to rest after the first steps. Nothing if those fail already.
std::vector<EntityView> entities_after(std::size_t step_count, Trials& trials) {
    Scenario opening = trials.best();
    opening.steps.resize(step_count);
    opening.expected_violation.reset();
    Outcome outcome = run(opening);
    trials.spend(outcome.stats.packets + outcome.stats.messages);
    return outcome.passed ? std::move(outcome.entities) : std::vector<EntityView>();
}

/// Lists the entities as they are seen, and returns the steps that make their ghosts.
std::vector<Step> list_as(const std::vector<EntityView>& views, WorldSpec& world) {
    std::vector<Step> ghosts;
    for (std::size_t index = 0; index < world.entities.size(); ++index) {
        const EntityView& view = views[index];
        EntitySpec& entity = world.entities[index];
        entity.starts_with_cell = view.at || !entity.has_base;
        if (!view.at) {
            continue;
        }
        entity.space = view.space;
        entity.at = *view.at;
        if (world.placement == Placement::manual) {
            start_on(world, id_at<EntityId>(index), view.real);
            for (const NodeId app : view.ghosts) {
                ghosts.push_back({action::Ghost{id_at<EntityId>(index), app}});
            }
        }
    }
    return ghosts;
}

/// A counter that was set to be about to wrap must start higher for each move that is left out.
void count_move(WorldSpec& world, const Step& step) {
    const auto* offload = action_in<action::Offload>(step);
    const auto* teleport = action_in<action::Teleport>(step);
    if (offload != nullptr || teleport != nullptr) {
        const EntityId mover = offload != nullptr ? offload->entity : teleport->entity;
        std::uint16_t& counter = world.entities[index_of(mover)].offloads;
        counter = counter == 0 ? 0 : static_cast<std::uint16_t>(counter + 1);
    }
}

bool skip_first(std::size_t step_count, Trials& trials) {
    const std::vector<EntityView> views = entities_after(step_count, trials);
    if (views.empty()) {
        return false;
    }
    Scenario later = trials.best();
    std::vector<Step> ghosts = list_as(views, later.world);
    for (std::size_t index = step_count; index-- > 0;) {
        const Step& step = later.steps[index];
        const bool lasts = is<step::Hold>(step) || is<step::Release>(step) ||
                           action_in<action::On>(step) != nullptr;
        if (!lasts) {
            count_move(later.world, step);
            erase_at(later.steps, index);
        }
    }
    if (trials.offer(later)) {
        return true;
    }
    if (ghosts.empty()) {
        return false;
    }
    ghosts.push_back({step::Settle{}});
    later.steps.insert(later.steps.begin(), ghosts.begin(), ghosts.end());
    return trials.offer(later);
}

/// The later steps take the CellApp that the real stays on for the one that it went to. Or the
/// earlier ones lead it there straight away.
bool skip_hop(std::size_t index, Trials& trials) {
    const auto* offload = action_in<action::Offload>(trials.steps()[index]);
    if (offload == nullptr) {
        return false;
    }
    const action::Offload hop = *offload;
    Scenario shorter = trials.best();
    count_move(shorter.world, shorter.steps[index]);
    erase_at(shorter.steps, index);
    if (trials.offer(shorter)) {
        return true;
    }
    for (const NodeId source : shorter.world.apps) {
        if (source == hop.to) {
            continue;
        }
        const Renaming swap = swap_of(source, hop.to);
        Scenario later_changed = shorter;
        swap.apply(later_changed, index, shorter.steps.size());
        Scenario earlier_changed = shorter;
        swap.apply(earlier_changed, 0, index);
        const EntitySpec& entity = shorter.world.entities[index_of(hop.entity)];
        if (const NodeId home = host_at(shorter.world, entity.space, entity.at);
            swap.nodes.contains(home)) {
            start_on(earlier_changed.world, hop.entity, swap.nodes.at(home));
        }
        if (trials.offer(later_changed) || trials.offer(earlier_changed)) {
            return true;
        }
    }
    return false;
}

bool unforce_step(std::size_t index, Trials& trials) {
    const auto* forced = action_in<action::Offload>(trials.steps()[index]);
    if (forced == nullptr) {
        return false;
    }
    const action::Offload offload = *forced;
    for (const SpaceSpec& space : std::vector(trials.world().spaces)) {
        const CellSpec* cell = find_by(space.cells, &CellSpec::app, offload.to);
        if (cell != nullptr && trials.attempt([&](Scenario& scenario) {
                scenario.steps[index] = {
                    step::Until{{.event = Event::real_lose, .entity = offload.entity}}};
                insert_at(scenario.steps, index,
                          {action::Move{offload.entity, centre_of(cell->rect)}});
            })) {
            return true;
        }
    }
    return false;
}

}  // namespace

void skip_opening(Trials& trials) {
    for (std::size_t count = trials.steps().size(); count > 0 && !trials.is_spent(); --count) {
        const bool ends_before_action =
            count < trials.steps().size() && is<Action>(trials.steps()[count]);
        if (ends_before_action && skip_first(count, trials)) {
            return;
        }
    }
}

void skip_hops(Trials& trials) {
    for (std::size_t index = 0; index < trials.steps().size();) {
        index += skip_hop(index, trials) ? 0 : 1;
    }
}

void unforce(Trials& trials) {
    for (std::size_t index = 0; index < trials.steps().size(); ++index) {
        if (is_forced(trials.steps()[index], trials.best())) {
            unforce_step(index, trials);
        }
    }
}

}  // namespace ghostsim::scenarios::shrinking
