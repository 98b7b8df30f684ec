#pragma once

#include <vector>

#include <ghostsim/traces/sequence/diagram.hpp>
#include <ghostsim/traces/sequence/focus.hpp>

namespace ghostsim::traces::sequence {

/// Everything in focus that is worth a row, with what repeats folded.
std::vector<Row> rows_of(const Focus& focus);

}  // namespace ghostsim::traces::sequence
