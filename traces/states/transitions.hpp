#pragma once

#include <span>
#include <string_view>

#include <ghostsim/traces/states/state.hpp>

namespace ghostsim::traces::states {

/// A change of state that the repaired protocol can make.
struct Transition {
    State from;
    State to;
    /// Shown where no run took it.
    std::string_view usual_cause;
};

std::span<const Transition> declared_transitions();

/// A step that stays in its state needs no declaration.
bool is_declared(State from, State to);

}  // namespace ghostsim::traces::states
