#include <algorithm>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/explore/symmetry.hpp>

namespace ghostsim::scenarios::exploring {
namespace {

bool share_all_spaces(NodeId left, NodeId right, const WorldSpec& world) {
    return std::ranges::all_of(world.spaces, [&](const SpaceSpec& space) {
        return (find_by(space.cells, &CellSpec::app, left) == nullptr) ==
               (find_by(space.cells, &CellSpec::app, right) == nullptr);
    });
}

/// Where the manager puts the declared entities, at first and when they are created again.
NodeMask homes_in(const Plan& plan) {
    const WorldSpec& world = plan.scenario.world;
    NodeMask homes = 0;
    for (std::size_t index = 0; index < world.entities.size(); ++index) {
        const auto id = id_at<EntityId>(index);
        const EntitySpec& entity = world.entities[index];
        if (find_by(plan.portals, &Portal::entity, id) == nullptr &&
            (entity.starts_with_cell || contains(plan.scope.entities, id))) {
            const PartitionTree tree(world.spaces[index_of(entity.space)].cells, world.names);
            homes |= mask_of(tree.cell_at(entity.at));
        }
    }
    return homes;
}

bool has_crash(const Plan& plan) {
    return contains(plan.scope.kinds, MoveKind::crash) ||
           std::ranges::any_of(plan.script, [](const ScriptStep& next) {
               const auto* action = std::get_if<Action>(&next.step.what);
               return action != nullptr && (std::holds_alternative<action::Crash>(*action) ||
                                            std::holds_alternative<action::Retire>(*action));
           });
}

}  // namespace

Symmetry::Symmetry(const Plan& plan, NodeMask involved) {
    const WorldSpec& world = plan.scenario.world;
    // Passes and restores go by geometry, and a script may name a CellApp long before it runs.
    if (world.placement != Placement::manual || !world.scripts.empty() || plan.moves.empty() ||
        has_crash(plan) || world.apps.size() > apps_max) {
        return;
    }
    const NodeMask distinct = involved | homes_in(plan);
    earlier_twins_.resize(world.names.nodes.size());
    for (const NodeId app : world.apps) {
        for (const NodeId earlier : world.apps) {
            if (earlier < app && ((mask_of(app) | mask_of(earlier)) & distinct) == 0 &&
                share_all_spaces(earlier, app, world)) {
                earlier_twins_[index_of(app)] |= mask_of(earlier);
                has_twins_ = true;
            }
        }
    }
}

std::uint32_t order_count(std::size_t node_count) {
    std::uint32_t count = 1;
    for (std::uint32_t factor = 2; factor <= node_count; ++factor) {
        count *= factor;
    }
    return count;
}

std::vector<NodeId> in_order_numbered(std::vector<NodeId> nodes, std::uint32_t number) {
    for (; number > 0; --number) {
        std::ranges::next_permutation(nodes);
    }
    return nodes;
}

}  // namespace ghostsim::scenarios::exploring
