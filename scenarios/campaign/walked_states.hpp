#pragma once

#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/traces/states/tally.hpp>

namespace ghostsim::scenarios {

/// Runs the scenario for Purpose::search, and counts what every state machine does, set-up
/// included.
traces::states::Tally states_walked_by(const Scenario& scenario);

}  // namespace ghostsim::scenarios
