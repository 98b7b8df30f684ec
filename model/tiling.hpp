#pragma once

#include <span>

#include <ghostsim/model/geometry.hpp>
#include <ghostsim/model/ids.hpp>

namespace ghostsim {

/// One CellApp's share of a space, as a scenario lists it.
struct CellSpec {
    NodeId app = no_node;
    Rect rect;

    friend bool operator==(const CellSpec&, const CellSpec&) = default;
};

/// The smallest rectangle around one or more cells.
Rect bounds_of(std::span<const CellSpec> cells);

/// Throws InputError, naming the cells, unless they fill their bounds without overlap.
void check_tiling(std::span<const CellSpec> cells, const Names& names);

}  // namespace ghostsim
