#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include <ghostsim/model/violation.hpp>
#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

struct ShrinkOptions {
    /// Counted in steps, packets and messages, not in time, so that the result is the same on every
    /// machine.
    std::uint64_t effort_max = 20'000'000;
    /// Asked before each candidate, if it is set. True ends shrinking with the best so far.
    std::function<bool()> should_stop;
};

/// What a failure needs besides its steps.
enum class Luck : std::uint8_t {
    /// The network is fixed, and each of `shrink_seed_count` seeds gives the failure.
    none,
    /// The network is fixed, but the seed breaks a tie or steers a wanderer.
    seed,
    /// The network is fixed, and shrinking was stopped before it had tried those seeds.
    untested,
    /// Latency or faults are left to chance.
    network,
};

inline constexpr std::uint64_t shrink_seed_count = 100;

struct ShrinkResult {
    Scenario scenario;
    Luck luck = Luck::none;
    std::uint64_t runs = 0;
    /// False if it was cut short, so that shrinking the result again may gain more.
    bool is_complete = true;
};

/// Makes a failing scenario small for as long as it fails with the same symptom, and turns its luck
/// into steps. Steps that cannot apply are skipped, as in fuzzing; every step of the result
/// applies. docs/shrinking.md has the method.
ShrinkResult shrink(Scenario scenario, const ShrinkOptions& options);

/// The same with the usual effort. If luck remains, the description says so.
Scenario shrink(Scenario scenario);

/// Replays a shrunk scenario, and returns the violation that it expects, or else its first.
Violation violation_in(const Scenario& reproducer);

/// A reproducer's description, followed by a sentence on the luck that it needs, if any.
std::string with_remark(std::string description, Luck luck);

}  // namespace ghostsim::scenarios
