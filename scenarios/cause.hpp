#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/scenario.hpp>

// Failures are told apart by the rules whose absence they need, which a symptom only hints at.

namespace ghostsim::scenarios {

/// The same scenario with exactly these rules off.
Scenario with_rules_off(Scenario scenario, const Switches& off);

/// The same scenario with these rules on, whatever its profile and mutants say.
Scenario with_rules_on(Scenario scenario, const Switches& on);

/// The rules that must stay off for a failing scenario to keep its symptom: turning on any one of
/// them changes it. None if it fails in the same way with every rule on. Nothing if
/// `should_stop` says so first.
std::optional<Switches> cause_of(const Scenario& scenario,
                                 const std::function<bool()>& should_stop = {});

/// In the order of the protocol's switches.
std::vector<const SwitchInfo*> rules_in(const Switches& switches, const Protocol& protocol);

/// Such as "FIX-2".
std::vector<std::string_view> ids_in(const Switches& switches, const Protocol& protocol);

}  // namespace ghostsim::scenarios
