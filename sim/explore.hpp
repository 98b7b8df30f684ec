#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

// Exhaustive search of any system whose state is a value.

namespace ghostsim::sim {

class Writer;

/// One way on from a state.
struct Choice {
    /// Means whatever the system likes, but the same in every copy of that state.
    std::uint32_t code = 0;
    /// The search is breadth-first in these, so a counterexample has the fewest.
    bool is_action = false;
};

class Explorable {
public:
    enum class Effect : std::uint8_t {
        taken,
        /// The state is as it was.
        refused,
        violated,
    };
    enum class Standing : std::uint8_t { busy, at_rest, violated };

    virtual ~Explorable() = default;

    [[nodiscard]] virtual std::unique_ptr<Explorable> clone() const = 0;

    /// Of states with equal bytes, only the first that is reached is searched. It is one with the
    /// fewest actions, so a count of the actions that are left need not be written.
    virtual void serialise(Writer& writer) const = 0;

    /// Called once in a search for each distinct state, to judge it and to append its choices.
    virtual Standing examine(std::vector<Choice>& choices) const = 0;

    virtual Effect apply(Choice choice) = 0;

    /// Optional: becomes a copy of another state of the same search, reusing its own memory. After
    /// one false, the search clones and frees instead.
    virtual bool assign(const Explorable& /*other*/) { return false; }

protected:
    Explorable() = default;
    Explorable(const Explorable&) = default;
    Explorable& operator=(const Explorable&) = default;
};

struct ExploreCounts {
    std::uint64_t states = 0;
    std::uint64_t transitions = 0;
    std::uint64_t states_at_rest = 0;
    /// Every state that fewer actions than this reach has been seen.
    std::uint32_t layers_done = 0;
    /// The most that was held by the fingerprints and the frontier.
    std::uint64_t bytes = 0;

    /// That two states had one 64-bit fingerprint, so that one of them was skipped.
    [[nodiscard]] double collision_odds() const;
};

struct ExploreLimits {
    unsigned jobs = 1;
    std::uint64_t bytes = UINT64_MAX;
    /// Called on the caller's thread, several times a second. Returning false ends the search.
    std::function<bool(const ExploreCounts&)> on_progress;
};

struct Exploration {
    enum class End : std::uint8_t { exhausted, violated, out_of_memory, stopped };

    End end = End::exhausted;
    ExploreCounts counts;
    /// From the start to the violation.
    std::vector<Choice> path;
};

/// The states and transitions counted and the path do not depend on `jobs`, unless a limit is met.
/// For that, one thread searches again when several have found a violation.
Exploration explore(const Explorable& start, const ExploreLimits& limits = {});

}  // namespace ghostsim::sim
