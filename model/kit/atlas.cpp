#include <algorithm>
#include <memory>
#include <utility>

#include <ghostsim/model/kit/atlas.hpp>
#include <ghostsim/model/lists.hpp>

namespace ghostsim::kit {
namespace {

// RH-20, RH-22
constexpr std::int64_t overload_percent = 80;
constexpr std::int64_t merge_percent = 40;

void keep_armed_while(bool holds, Timer timer, NodeId app, Duration window,
                      const Context& context) {
    if (!holds) {
        context.cancel(timer, app);
    } else if (!context.is_armed(timer, app)) {
        context.arm(timer, app, window);
    }
}

}  // namespace

void Atlas::start(const Context& context) {
    map_ = first_map(context.settings());
}

PartitionTree& Atlas::edit(SpaceId space) {
    auto next = std::make_shared<Map>(*map_);
    ++next->version;
    map_ = next;
    return next->trees[index_of(space)];
}

// Without a line, the longer side is halved (RH-20).
Refusal Atlas::add(const action::AddCell& order, const Context& context) {
    const PartitionTree& tree = map_->of(order.space);
    const NodeId parent = order.split == no_node ? tree.cell_to_split({}) : order.split;
    if (tree.has_cell(order.app) || contains(dead_, order.app) || !tree.has_cell(parent)) {
        return "that process is dead or has a cell there already, or there is no such cell to "
               "split";
    }
    const Rect extent = context.settings().extent_of(order.space);
    const Rect area = tree.area_of(parent, extent).value_or(extent);
    const Point size = area.high - area.low;
    const Axis axis = size.x > size.z ? Axis::x : Axis::z;
    const action::Cut cut =
        order.cut.value_or(action::Cut{axis, area.low.along(axis) + (size.along(axis) / 2)});
    edit(order.space).split(parent, order.app, cut.axis, cut.at);
    return std::nullopt;
}

Refusal Atlas::remove(SpaceId space, NodeId app) {
    if (!map_->of(space).has_cell(app) || map_->of(space).cells().size() == 1) {
        return "that process has no cell there, or the only one";
    }
    edit(space).remove(app);
    return std::nullopt;
}

Refusal Atlas::perform(const Action& action, const Context& context) {
    if (const auto* order = std::get_if<action::AddCell>(&action)) {
        return add(*order, context);
    }
    if (const auto* order = std::get_if<action::RemoveCell>(&action)) {
        return remove(order->space, order->app);
    }
    const auto* move = std::get_if<action::MoveBorder>(&action);
    if (move == nullptr) {
        return no_such_step;
    }
    PartitionTree tree = map_->of(move->space);
    if (!tree.has_cell(move->app) ||
        !tree.move_border(move->app, move->to.axis, move->edge, move->to.at)) {
        return "that process has no cell there with such a border";
    }
    edit(move->space) = std::move(tree);
    return std::nullopt;
}

void Atlas::strike(NodeId dead, const Context& context) {
    insert_sorted(dead_, dead);
    const std::vector<NodeId>& apps = context.world().apps;
    const auto heir = std::ranges::find_if(apps, [&](NodeId app) { return !contains(dead_, app); });
    for (std::size_t index = 0; index < map_->trees.size(); ++index) {
        const auto space = id_at<SpaceId>(index);
        if (map_->of(space).has_cell(dead) && remove(space, dead) && heir != apps.end()) {
            edit(space) = PartitionTree(*heir);
        }
    }
}

void Atlas::on_load(NodeId app, const LoadReport& report, const SplitPolicy& policy,
                    const Context& context) {
    loads_[app] = report;
    keep_armed_while(report.count * std::int64_t{100} > policy.capacity * overload_percent,
                     Timer::overload, app, policy.window, context);
    for (const auto& [child, origin] : splits_) {
        const std::int64_t both = loads_[child].count + loads_[origin.parent].count;
        keep_armed_while(both * 100 < policy.capacity * merge_percent, Timer::underload, child,
                         policy.window, context);
    }
}

void Atlas::split(NodeId app, const Context& context) {
    const auto is_spare = [&](NodeId other) {
        return !contains(dead_, other) &&
               std::ranges::none_of(
                   map_->trees, [&](const PartitionTree& tree) { return tree.has_cell(other); });
    };
    const auto spare = std::ranges::find_if(context.world().apps, is_spare);
    const SpaceId space = loads_[app].busiest;
    if (spare != context.world().apps.end() && !add({space, *spare, app}, context)) {
        splits_[*spare] = {app, space};
    }
}

void Atlas::on_timer(sim::TimerId timer, const SplitPolicy& policy, const Context& context) {
    const NodeId app{timer.key};
    if (context.stage().is_balancing_frozen || contains(dead_, app)) {
        return;
    }
    if (is(timer, Timer::overload)) {
        context.report({.event = Event::alert, .peer = app, .name = reason::load});
        if (policy.is_on) {
            split(app, context);
        }
        context.arm(Timer::overload, app, policy.window);
    } else if (const auto origin = splits_.extract(app)) {
        remove(origin.mapped().space, app);
    }
}

}  // namespace ghostsim::kit
