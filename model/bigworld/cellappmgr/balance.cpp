#include <algorithm>
#include <span>

#include <ghostsim/model/bigworld/cellappmgr/balance.hpp>
#include <ghostsim/model/bigworld/cellappmgr/spaces.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::bigworld {
namespace {

constexpr Load full_load = 1'000'000;
constexpr Load smoothing_bias = full_load / 20;
constexpr Load safety_bound = 850'000;
constexpr Load group_tolerance = 50'000;
constexpr Load idle_group_load = 20'000;
/// 2^0.1
constexpr std::int64_t aggression_growth = 1'071'773;
constexpr std::int64_t aggression_min = full_load / 16;

using AppList = std::span<const NodeId>;

Load total_of(const Manager& manager, AppList apps, Load LoadReport::* kind) {
    Load total = 0;
    for (const NodeId app : apps) {
        total += manager.report_of(app).*kind;
    }
    return total;
}

/// MGR-7: all of the load, over the cells that are to keep any.
Load mean_of(const Manager& manager, const ManagedSpace& space, AppList apps) {
    const auto staying =
        std::ranges::count_if(apps, [&](NodeId app) { return !contains(space.retiring, app); });
    return total_of(manager, apps, &LoadReport::load) / std::max<std::ptrdiff_t>(staying, 1);
}

/// One side of one cut, as a side to take load from.
struct Shrinking {
    const Manager* manager;
    SpaceId space;
    const PartitionTree::Border* border;
    Side side;

    [[nodiscard]] AppList apps() const { return side == Side::low ? border->low : border->high; }

    /// Whether a cut at `left` takes more from this side than one at `right`.
    [[nodiscard]] bool is_deeper(Distance left, Distance right) const {
        return side == Side::low ? left < right : left > right;
    }

    [[nodiscard]] std::span<const Level> levels_of(NodeId app) const {
        const CellBounds* bounds = manager->report_of(app).bounds_in(space);
        const Side edge = side == Side::low ? Side::high : Side::low;
        return bounds == nullptr ? std::span<const Level>()
                                 : bounds->levels[CellBounds::edge_of(border->axis, edge)];
    }

    /// At most this much is shed. Beyond a cell's last level, nobody knows.
    [[nodiscard]] Load shed_at(Distance cut) const {
        Load shed = 0;
        for (const NodeId app : apps()) {
            const std::span<const Level> levels = levels_of(app);
            const auto level = std::ranges::find_if(
                levels, [&](const Level& each) { return !is_deeper(cut, each.at); });
            if (!levels.empty()) {
                shed += level == levels.end() ? full_load : level->load;
            }
        }
        return shed;
    }

    /// The deepest reported place that sheds no more than `wanted`.
    [[nodiscard]] Distance best_cut(Load wanted) const {
        Distance best = border->cut;
        for (const NodeId app : apps()) {
            for (const Level& level : levels_of(app)) {
                if (level.load > 0 && is_deeper(level.at, best) && shed_at(level.at) <= wanted) {
                    best = level.at;
                }
            }
        }
        return best;
    }
};

// MGR-8
bool is_safe_to_grow(const Manager& manager, const ManagedSpace& space, AppList apps) {
    const std::vector<NodeId> all = space.tree.cells();
    const Load mean = total_of(manager, all, &LoadReport::smoothed) / std::ssize(all);
    const Load bound = std::max(safety_bound, mean * 11 / 10);
    return std::ranges::all_of(apps,
                               [&](NodeId app) { return manager.report_of(app).smoothed < bound; });
}

// MGR-7, MGR-8
void balance_cut(Manager& manager, SpaceId id, const PartitionTree::Border& border,
                 const Context& context) {
    ManagedSpace& space = manager.spaces[index_of(id)];
    const auto is_all_in = [](AppList apps, const std::vector<NodeId>& list) {
        return std::ranges::all_of(apps, [&](NodeId app) { return contains(list, app); });
    };
    if (is_all_in(border.low, space.unconfirmed) || is_all_in(border.high, space.unconfirmed)) {
        return;  // MGR-5
    }
    const bool low_retires = is_all_in(border.low, space.retiring);
    const bool high_retires = is_all_in(border.high, space.retiring);
    if (manager.is_frozen && !low_retires && !high_retires) {
        return;
    }
    const bool is_low_busier =
        mean_of(manager, space, border.low) > mean_of(manager, space, border.high);
    const Side side = low_retires || (is_low_busier && !high_retires) ? Side::low : Side::high;
    const Shrinking shrinking{&manager, id, &border, side};

    std::vector<NodeId> both = border.low;
    both.insert(both.end(), border.high.begin(), border.high.end());
    const bool retires = low_retires || high_retires;
    const Load excess =
        retires ? full_load
                : mean_of(manager, space, shrinking.apps()) - mean_of(manager, space, both);
    Aggression& aggression = space.aggressions[border.high.front()];
    const std::int64_t share = std::clamp(aggression.last_shrunk.value_or(side) == side
                                              ? aggression.share * aggression_growth / full_load
                                              : aggression.share / 2,
                                          aggression_min, full_load);
    const Distance cut = shrinking.best_cut(excess * share / full_load);
    const bool is_safe =
        is_safe_to_grow(manager, space, side == Side::low ? border.high : border.low);
    if (excess > 0) {
        aggression = {share, side};
    }
    if (cut != border.cut && is_safe) {
        context.reach(Probe::border_balanced);
        space.tree.set_cut(border.index, cut);
        space.is_published_stale = true;
        manager.is_rebalancing = true;
    } else if (retires && is_safe) {
        // No reported step is small enough, so what is left goes at once.
        space.is_published_stale =
            std::erase_if(space.shrinking,
                          [&](NodeId app) { return contains(shrinking.apps(), app); }) > 0 ||
            space.is_published_stale;
    }
}

/// CellApps that shared spaces link, and those spaces.
struct Group {
    std::vector<NodeId> apps;
    std::vector<SpaceId> spaces;
};

std::vector<Group> groups_of(const Manager& manager) {
    std::vector<Group> groups;
    for (std::size_t index = 0; index < manager.spaces.size(); ++index) {
        const ManagedSpace& space = manager.spaces[index];
        if (space.is_shut_down) {
            continue;
        }
        Group joined{space.tree.cells(), {id_at<SpaceId>(index)}};
        std::erase_if(groups, [&](const Group& other) {
            if (std::ranges::none_of(other.apps,
                                     [&](NodeId app) { return space.tree.has_cell(app); })) {
                return false;
            }
            std::ranges::copy_if(other.apps, std::back_inserter(joined.apps),
                                 [&](NodeId app) { return !space.tree.has_cell(app); });
            joined.spaces.insert(joined.spaces.end(), other.spaces.begin(), other.spaces.end());
            return true;
        });
        groups.push_back(std::move(joined));
    }
    return groups;
}

void relieve(Manager& manager, const Group& group, const Context& context) {
    for (const SpaceId id : group.spaces) {
        for (const NodeId app : manager.spaces[index_of(id)].retiring) {
            if (!contains(manager.retiring_apps, app)) {
                cancel_retirement(manager, id, NodeId{app}, context);
                return;
            }
        }
    }
    const auto mean_in = [&](SpaceId id) {
        const ManagedSpace& space = manager.spaces[index_of(id)];
        return mean_of(manager, space, space.tree.cells());
    };
    const SpaceId busiest = *std::ranges::max_element(group.spaces, {}, mean_in);
    const NodeId helper = least_loaded_app(manager, group.apps);
    if (helper != no_node && !act(manager, action::AddCell{busiest, helper}, context)) {
        context.reach(Probe::cell_added_for_load);
    }
}

void thin_out(Manager& manager, const Group& group, const Context& context) {
    const NodeId idlest = *std::ranges::min_element(
        group.apps, {}, [&](NodeId app) { return manager.report_of(app).smoothed; });
    for (const SpaceId id : group.spaces) {
        if (!act(manager, action::RemoveCell{id, idlest}, context)) {
            context.reach(Probe::cell_retired_for_load);
        }
    }
}

}  // namespace

// MGR-6
void on_load_report(Manager& manager, NodeId app, const InformOfLoad& report) {
    LoadReport& kept =
        manager.loads.try_emplace(app, LoadReport{.smoothed = report.load}).first->second;
    kept.load = report.load;
    kept.smoothed += (report.load - kept.smoothed) * smoothing_bias / full_load;
    kept.bounds = report.bounds;
}

void balance_cuts(Manager& manager, const Context& context) {
    manager.is_rebalancing = false;
    for (std::size_t index = 0; index < manager.spaces.size(); ++index) {
        if (const ManagedSpace& space = manager.spaces[index]; !space.is_shut_down) {
            for (const PartitionTree::Border& border : space.tree.borders()) {
                balance_cut(manager, id_at<SpaceId>(index), border, context);
            }
        }
    }
}

// MGR-9
void balance_apps(Manager& manager, const Context& context) {
    const std::vector<NodeId> all = manager.roster.nodes();
    for (const Group& group : groups_of(manager)) {
        const Load total = total_of(manager, group.apps, &LoadReport::smoothed);
        const auto stays = [&](NodeId app) {
            return !contains(manager.retiring_apps, app) &&
                   std::ranges::any_of(group.spaces, [&](SpaceId id) {
                       return contains(staying_cells(manager.spaces[index_of(id)]), app);
                   });
        };
        const std::ptrdiff_t count =
            std::max<std::ptrdiff_t>(1, std::ranges::count_if(group.apps, stays));
        const Load cluster_mean = total_of(manager, all, &LoadReport::smoothed) / std::ssize(all);
        if (total / count > cluster_mean + group_tolerance) {
            relieve(manager, group, context);
        } else if (count > 1 && total / (count - 1) < idle_group_load) {
            thin_out(manager, group, context);
        }
    }
}

}  // namespace ghostsim::bigworld
