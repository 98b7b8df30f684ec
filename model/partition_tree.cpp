#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/partition_tree.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim {
namespace {

/// Sorts the cells along the axis and returns how many lie below the lowest clean cut, or 0.
std::size_t count_below_lowest_cut(std::span<CellSpec> cells, Axis axis) {
    std::ranges::sort(cells, {}, [&](const CellSpec& cell) {
        return std::pair(cell.rect.low.along(axis), cell.app);
    });
    Distance reach = cells.front().rect.high.along(axis);
    for (std::size_t index = 1; index < cells.size(); ++index) {
        if (cells[index].rect.low.along(axis) >= reach) {
            return index;
        }
        reach = std::max(reach, cells[index].rect.high.along(axis));
    }
    return 0;
}

void append_subtree(std::span<CellSpec> cells, const Names& names,
                    std::vector<PartitionTree::Node>& nodes) {
    if (cells.size() == 1) {
        nodes.push_back({.app = cells.front().app});
        return;
    }
    for (const Axis axis : {Axis::z, Axis::x}) {
        if (const std::size_t below = count_below_lowest_cut(cells, axis); below > 0) {
            nodes.push_back({.axis = axis, .cut = cells[below].rect.low.along(axis)});
            append_subtree(cells.first(below), names, nodes);
            append_subtree(cells.subspan(below), names, nodes);
            return;
        }
    }
    std::vector<std::string> tangled;
    for (const CellSpec& cell : cells) {
        tangled.push_back(names.of(cell.app));
    }
    throw InputError(fmt::format("no straight cut parts cells {}, so they form no partition tree",
                                 fmt::join(tangled, ", ")));
}

}  // namespace

PartitionTree::PartitionTree(std::span<const CellSpec> cells, const Names& names) {
    check_tiling(cells, names);
    std::vector<CellSpec> sorted(cells.begin(), cells.end());
    append_subtree(sorted, names, nodes_);
    link_children(0);
}

NodeId PartitionTree::cell_at(Point point) const {
    std::size_t index = 0;
    while (!nodes_[index].is_leaf()) {
        const Node& branch = nodes_[index];
        index = point.along(branch.axis) < branch.cut ? index + 1 : branch.high_child;
    }
    return nodes_[index].app;
}

Rect PartitionTree::clipped_to(NodeId app, Rect bounds) const {
    for (const auto& [index, side] : ancestors_of(app)) {
        Distance& low = bounds.low.along(nodes_[index].axis);
        Distance& high = bounds.high.along(nodes_[index].axis);
        (side == Side::low ? high : low) = std::clamp(nodes_[index].cut, low, high);
    }
    return bounds;
}

std::optional<Rect> PartitionTree::area_of(NodeId app, const Rect& bounds) const {
    if (!has_cell(app)) {
        return std::nullopt;
    }
    const Rect part = clipped_to(app, bounds);
    return part.has_area() ? std::optional(part) : std::nullopt;
}

Point PartitionTree::centre_of(NodeId app, Rect bounds) const {
    const Rect area = clipped_to(app, bounds);
    return {(area.low.x + area.high.x) / 2, (area.low.z + area.high.z) / 2};
}

std::vector<PartitionTree::Border> PartitionTree::borders() const {
    std::vector<Border> found;
    for (std::size_t index = 0; index < nodes_.size(); ++index) {
        if (const Node& node = nodes_[index]; !node.is_leaf()) {
            found.push_back(
                {index, node.axis, node.cut, cells_under(index + 1), cells_under(node.high_child)});
        }
    }
    return found;
}

std::vector<NodeId> PartitionTree::cells() const {
    return nodes_.empty() ? std::vector<NodeId>() : cells_under(0);
}

std::vector<NodeId> PartitionTree::cells_under(std::size_t index) const {
    std::vector<NodeId> apps;
    for (const Node& node : std::span(nodes_).subspan(index, end_of(index) - index)) {
        if (node.is_leaf()) {
            apps.push_back(node.app);
        }
    }
    return apps;
}

bool PartitionTree::has_cell(NodeId app) const {
    return std::ranges::find(nodes_, app, &Node::app) != nodes_.end();
}

NodeId PartitionTree::cell_to_split(std::span<const NodeId> retiring) const {
    std::size_t index = 0;
    while (!nodes_[index].is_leaf()) {
        const std::size_t low = count_staying(index + 1, retiring);
        const std::size_t high = count_staying(nodes_[index].high_child, retiring);
        index = high == 0 || (low > 0 && low < high) ? index + 1 : nodes_[index].high_child;
    }
    return nodes_[index].app;
}

Axis PartitionTree::next_axis(NodeId app) const {
    const std::vector<Ancestor> ancestors = ancestors_of(app);
    return !ancestors.empty() && nodes_[ancestors.front().index].axis == Axis::z ? Axis::x
                                                                                 : Axis::z;
}

void PartitionTree::split(NodeId app, NodeId newcomer, Axis axis, Distance cut) {
    const auto leaf = nodes_.begin() + static_cast<std::ptrdiff_t>(leaf_of(app));
    *leaf = {.axis = axis, .cut = cut};
    nodes_.insert(leaf + 1, {Node{.app = app}, Node{.app = newcomer}});
    link_children(0);
}

void PartitionTree::remove(NodeId app) {
    const std::vector<Ancestor> ancestors = ancestors_of(app);
    sim::expect(!ancestors.empty(), "a space keeps its last cell");
    nodes_.erase(nodes_.begin() + static_cast<std::ptrdiff_t>(leaf_of(app)));
    nodes_.erase(nodes_.begin() + static_cast<std::ptrdiff_t>(ancestors.front().index));
    link_children(0);
}

bool PartitionTree::move_border(NodeId app, Axis axis, std::optional<Side> edge, Distance cut) {
    const std::vector<Ancestor> ancestors = ancestors_of(app);
    // A cell on the low side of a cut has that cut as its high edge.
    const auto border = std::ranges::find_if(ancestors, [&](const Ancestor& ancestor) {
        return nodes_[ancestor.index].axis == axis && edge != ancestor.side;
    });
    if (border == ancestors.end()) {
        return false;
    }
    nodes_[border->index].cut = cut;
    return true;
}

PartitionTree PartitionTree::drained(std::span<const NodeId> retiring) const {
    PartitionTree result = *this;
    for (std::size_t index = 0; index < nodes_.size() && !retiring.empty(); ++index) {
        if (nodes_[index].is_leaf()) {
            continue;
        }
        if (count_staying(index + 1, retiring) == 0) {
            result.nodes_[index].cut = -unbounded;
        } else if (count_staying(nodes_[index].high_child, retiring) == 0) {
            result.nodes_[index].cut = unbounded;
        }
    }
    return result;
}

std::size_t PartitionTree::leaf_of(NodeId app) const {
    const auto leaf = std::ranges::find(nodes_, app, &Node::app);
    sim::expect(leaf != nodes_.end(), "the cell is in the tree");
    return leaf - nodes_.begin();
}

std::vector<PartitionTree::Ancestor> PartitionTree::ancestors_of(NodeId app) const {
    const std::size_t leaf = leaf_of(app);
    std::vector<Ancestor> ancestors;
    for (std::size_t index = 0; index != leaf;) {
        const bool is_low = leaf < nodes_[index].high_child;
        ancestors.push_back({index, is_low ? Side::low : Side::high});
        index = is_low ? index + 1 : nodes_[index].high_child;
    }
    std::ranges::reverse(ancestors);
    return ancestors;
}

std::size_t PartitionTree::end_of(std::size_t index) const {
    while (!nodes_[index].is_leaf()) {
        index = nodes_[index].high_child;
    }
    return index + 1;
}

std::size_t PartitionTree::count_staying(std::size_t index,
                                         std::span<const NodeId> retiring) const {
    const std::span subtree = std::span(nodes_).subspan(index, end_of(index) - index);
    return std::ranges::count_if(subtree, [&](const Node& node) {
        return node.is_leaf() && std::ranges::find(retiring, node.app) == retiring.end();
    });
}

std::size_t PartitionTree::link_children(std::size_t index) {
    if (nodes_[index].is_leaf()) {
        return index + 1;
    }
    nodes_[index].high_child = static_cast<std::uint32_t>(link_children(index + 1));
    return link_children(nodes_[index].high_child);
}

}  // namespace ghostsim
