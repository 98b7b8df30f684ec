#pragma once

#include <vector>

#include <ghostsim/traces/sequence/diagram.hpp>
#include <ghostsim/traces/sequence/focus.hpp>

namespace ghostsim::traces::sequence {

/// Joins the two ends of each arrow among the rows that are drawn. Their words then say what became
/// of a missing end, and which message overtook which.
void join_arrows(std::vector<Row>& rows, const Focus& focus);

}  // namespace ghostsim::traces::sequence
