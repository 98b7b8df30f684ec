#pragma once

#include <vector>

#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

namespace ghostsim::traces::sequence {

/// Everything in the selection that is worth a row, with what repeats folded.
std::vector<Row> rows_of(const Selection& selection);

}  // namespace ghostsim::traces::sequence
