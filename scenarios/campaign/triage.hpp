#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/model/violation.hpp>
#include <ghostsim/scenarios/campaign/samples.hpp>

namespace ghostsim::scenarios {

/// The runs in which one property failed for one cause, and the smallest scenario made of them.
struct Failure {
    /// See `cause_of`.
    std::optional<Switches> cause;
    /// See Outcome::symptom. Another cause may share them.
    std::vector<std::string> symptoms;
    /// The runs that had one of those symptoms.
    std::uint64_t run_count = 0;
    /// The one that became the scenario.
    std::uint64_t run = 0;
    /// Replaying it reports `violation`.
    Scenario scenario;
    Violation violation;
    /// False if shrinking was cut short, so that `shrink` may gain more.
    bool is_fully_shrunk = true;
};

struct TriageOptions {
    /// Of the campaign, for the scenarios' names.
    std::uint64_t seed = 0;
    unsigned jobs = 1;
    /// Only the best sample of all.
    bool wants_one = false;
    /// Called on the caller's thread, several times a second. After it has returned false,
    /// shrinking has a few seconds left; no failure is lost.
    std::function<bool(std::size_t shrunk, std::size_t total)> go_on;
};

/// Groups the samples by property and cause, and shrinks some of each group. The most frequent
/// first. Unless it is hurried, the result does not depend on `jobs`.
std::vector<Failure> triage(const Samples& samples, const TriageOptions& options);

}  // namespace ghostsim::scenarios
