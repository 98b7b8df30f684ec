#pragma once

#include <optional>
#include <string>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

namespace ghostsim::traces::sequence {

/// What to write beside the node's lifeline, if the fact is worth a note.
std::optional<Note> note_for(const Fact& fact, const Names& names);

}  // namespace ghostsim::traces::sequence
