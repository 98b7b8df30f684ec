#pragma once

#include <optional>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

namespace ghostsim::traces::sequence {

struct Note {
    Mark mark = Mark::plain;
    /// A routine note is drawn once for a run of its like, and lets the messages around it fold.
    bool is_routine = false;
};

/// Whether the fact is worth a row. Some are so only as evidence of the violation, which may be
/// null.
std::optional<Note> note_for(const Fact& fact, const Violation* violation);

}  // namespace ghostsim::traces::sequence
