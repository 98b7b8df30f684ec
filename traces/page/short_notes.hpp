#pragma once

#include <optional>

#include <ghostsim/traces/page/marks.hpp>

namespace ghostsim::traces::page {

/// What to write beside the node's lifeline, if the fact is worth a note.
std::optional<Marking> short_note_for(const Fact& fact, const Names& names);

}  // namespace ghostsim::traces::page
