#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/entity_view.hpp>
#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>
#include <ghostsim/scenarios/crowds.hpp>
#include <ghostsim/scenarios/felt.hpp>
#include <ghostsim/scenarios/migrations.hpp>
#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/scenarios/stats.hpp>

namespace ghostsim::scenarios {

enum class Purpose : std::uint8_t {
    /// A step that cannot apply fails the scenario.
    replay,
    /// For fuzzing and shrinking: such a step is skipped, and the outcome has no recent facts and
    /// no entities.
    search,
    /// Such a step is skipped, no violation ends the run, and `assert` and `expect` are ignored.
    /// The outcome has no recent facts.
    compare,
};

struct RunOptions {
    Purpose purpose = Purpose::replay;
    /// Sees every fact, set-up included, as it happens. It sees the facts of the
    /// final hunt for leaks only if that finds one.
    /// The text that a fact views lasts only as long as the run.
    FactSink* observer = nullptr;
    /// The observer also sees the scenery, which pictures need. The outcome is the same.
    bool shows_scenery = false;
};

struct RefusedStep {
    std::size_t index = 0;
    std::string why;
};

struct Outcome {
    /// After `expect` is taken into account.
    bool passed = false;
    std::uint64_t digest = 0;
    std::vector<Violation> violations;
    /// Violations of what the protocol does not promise. They fail no run, but meet an `expect`.
    std::vector<Violation> lapses;
    /// Tells kinds of failure apart: the first property that failed, its clause or the rule of the
    /// engine's assertion, and the move after which a message for that entity was first dropped.
    /// Such as "entity-survival/lost-in-flight, with a drop after teleport".
    std::string symptom;
    /// A failure that is no violation: a step that could not apply, an assert that did not hold,
    /// or an expected violation that never came.
    std::optional<std::string> complaint;
    /// Indexes of the steps that had no effect: skipped, or not reached.
    std::vector<std::size_t> unused_steps;
    /// Only for Purpose::compare: the steps that could not apply.
    std::vector<RefusedStep> refused_steps;
    /// Only for Purpose::compare: why the model could not go on after a violation or a lapse.
    std::optional<std::string> breakdown;
    /// When set-up ended and the first step began.
    Time start{};
    /// By EntityId, at the end of the run.
    std::vector<EntityView> entities;
    Stats stats;
    /// Both are empty for Purpose::search.
    Migrations migrations;
    Felt felt;

    [[nodiscard]] bool violated(std::string_view property) const;
    /// Whether only what is not promised of that property failed.
    [[nodiscard]] bool only_lapsed(std::string_view property) const;
};

/// Its mutants, and in the stock profile every repair.
Switches switched_off_in(const Scenario& scenario);

/// Builds the world, takes the steps, lets the world settle and judges it.
Outcome run(const Scenario& scenario, const RunOptions& options = {});

/// Writes a scenario's steps while it runs, having seen the facts so far.
class Improviser : public FactSink {
public:
    /// Appends one or more steps and moves none, or returns false at the end.
    virtual bool add_steps() = 0;
    /// The step that was just taken could not apply, or gave up.
    virtual void on_refusal() {}
};

/// Runs a scenario without crowds for Purpose::search, asking for more steps whenever they run out.
/// Afterwards `run` gives the same outcome without the improviser.
Outcome improvise(const Scenario& scenario, Improviser& improviser);

}  // namespace ghostsim::scenarios
