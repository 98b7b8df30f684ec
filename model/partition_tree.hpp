#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tuple>
#include <vector>

#include <ghostsim/model/tiling.hpp>

namespace ghostsim {

/// A binary tree of axis-aligned cuts over the unbounded plane. A leaf is a cell, named by its
/// CellApp (MGR-1). A cell may have no area.
class PartitionTree {
public:
    PartitionTree() = default;

    /// Cuts z first, lowest cut first. Throws InputError, naming the cells, if they overlap, leave
    /// a gap or cannot be parted by straight cuts.
    PartitionTree(std::span<const CellSpec> cells, const Names& names);

    explicit PartitionTree(NodeId sole_cell) : nodes_{{.app = sole_cell}} {}

    [[nodiscard]] NodeId cell_at(Point point) const;

    /// Calls `visit(app)` for each cell that touches `area`, edges included, low side first.
    template <class Visit>
    void visit_touching(const Rect& area, const Visit& visit) const {
        visit_from(0, area, visit);
    }

    [[nodiscard]] std::vector<NodeId> cells() const;
    [[nodiscard]] bool has_cell(NodeId app) const;

    /// The part of the cell that lies within `bounds`, if the tree has the cell and there is one.
    [[nodiscard]] std::optional<Rect> area_of(NodeId app, const Rect& bounds) const;
    /// The middle of the part of the cell that lies within `bounds`, or the nearest point to that.
    [[nodiscard]] Point centre_of(NodeId app, Rect bounds) const;

    /// One cut, with the cells on either side of it.
    struct Border {
        std::size_t index = 0;
        Axis axis = Axis::z;
        Distance cut = 0;
        std::vector<NodeId> low;
        std::vector<NodeId> high;
    };
    /// Root first. An index is good until a cell is added or removed.
    [[nodiscard]] std::vector<Border> borders() const;
    void set_cut(std::size_t border, Distance cut) { nodes_[border].cut = cut; }

    /// The cell that a newcomer splits when nobody names one (MGR-4).
    [[nodiscard]] NodeId cell_to_split(std::span<const NodeId> retiring) const;

    /// The axis that alternates with the cut above this cell, z first (MGR-4).
    [[nodiscard]] Axis next_axis(NodeId app) const;

    /// The newcomer takes the high side.
    void split(NodeId app, NodeId newcomer, Axis axis, Distance cut);

    /// The sibling takes the parent's place (MGR-11). It must not be the only cell.
    void remove(NodeId app);

    /// Moves the nearest cut on `axis` that bounds the cell, on the given edge if one is given.
    /// False if there is no such cut.
    bool move_border(NodeId app, Axis axis, std::optional<Side> edge, Distance cut);

    /// The same tree with the cuts pushed out so that retiring cells touch nothing.
    [[nodiscard]] PartitionTree drained(std::span<const NodeId> retiring) const;

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.nodes_);
    }
    friend bool operator==(const PartitionTree&, const PartitionTree&) = default;

    /// Nodes are kept in preorder, so a branch's low child is the next node.
    struct Node {
        NodeId app = no_node;
        Axis axis = Axis::z;
        Distance cut = 0;
        std::uint32_t high_child = 0;

        [[nodiscard]] bool is_leaf() const { return app != no_node; }
        friend bool operator==(const Node&, const Node&) = default;
    };

private:
    struct Ancestor {
        std::size_t index;
        Side side;
    };

    template <class Visit>
    void visit_from(std::size_t index, const Rect& area, const Visit& visit) const {
        const Node& node = nodes_[index];
        if (node.is_leaf()) {
            visit(node.app);
            return;
        }
        if (area.low.along(node.axis) <= node.cut) {
            visit_from(index + 1, area, visit);
        }
        if (area.high.along(node.axis) >= node.cut) {
            visit_from(node.high_child, area, visit);
        }
    }

    [[nodiscard]] std::vector<NodeId> cells_under(std::size_t index) const;
    [[nodiscard]] Rect clipped_to(NodeId app, Rect bounds) const;
    [[nodiscard]] std::size_t leaf_of(NodeId app) const;
    /// Nearest first.
    [[nodiscard]] std::vector<Ancestor> ancestors_of(NodeId app) const;
    [[nodiscard]] std::size_t end_of(std::size_t index) const;
    [[nodiscard]] std::size_t count_staying(std::size_t index,
                                            std::span<const NodeId> retiring) const;
    std::size_t link_children(std::size_t index);

    std::vector<Node> nodes_;
};

}  // namespace ghostsim
