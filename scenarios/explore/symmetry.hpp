#pragma once

#include <cstdint>
#include <vector>

#include <ghostsim/scenarios/explore/plan.hpp>

namespace ghostsim::scenarios::exploring {

/// Bit i stands for node i.
using NodeMask = std::uint64_t;

constexpr NodeMask mask_of(NodeId node) {
    return node == no_node ? 0 : NodeMask{1} << index_of(node);
}

/// CellApps with cells in the same spaces are twins until something involves one of them, so a move
/// need only be tried on the first of the twins that are left.
///
/// Renaming twins would change which of two stored lifespans plays first (BUF-10). A search that
/// uses this must therefore try every order of addresses wherever a handler may go by one.
class Symmetry {
public:
    /// No twins.
    Symmetry() = default;

    /// `involved` are the nodes that differ from the others before the search begins.
    Symmetry(const Plan& plan, NodeMask involved);

    [[nodiscard]] bool has_twins() const { return has_twins_; }

    [[nodiscard]] bool is_redundant(const Move& move, NodeMask involved) const {
        return has_twins_ && (mask_of(move.target) & ~involved) != 0 &&
               (earlier_twins_[index_of(move.target)] & ~involved) != 0;
    }

    /// An order is numbered in 16 bits.
    static constexpr std::size_t apps_max = 8;

private:
    /// By node.
    std::vector<NodeMask> earlier_twins_;
    bool has_twins_ = false;
};

std::uint32_t order_count(std::size_t node_count);

/// The `number`-th order of ascending nodes. Number 0 leaves them as they are.
std::vector<NodeId> in_order_numbered(std::vector<NodeId> nodes, std::uint32_t number);

}  // namespace ghostsim::scenarios::exploring
