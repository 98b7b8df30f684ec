#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/scenarios/fuzz/fault_kinds.hpp>
#include <ghostsim/scenarios/fuzz/recipe.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/scenario_file.hpp>

namespace ghostsim::scenarios {

class Coverage;
class Dice;

/// Makes the runs of a campaign. It knows nothing about which mutants are on.
class Generator {
public:
    /// With a model, its config and geometry are kept. Throws InputError for an override that
    /// generated runs cannot have.
    Generator(const Overrides& overrides, const std::optional<Scenario>& model);

    [[nodiscard]] const Protocol& protocol() const { return *given_.protocol; }

    struct Run {
        /// Some of its steps may not have applied; the outcome lists them.
        Scenario scenario;
        Outcome outcome;
    };

    /// Makes a world, and runs it while choosing its steps. `coverage`, unless it is null, learns
    /// which states it reached.
    [[nodiscard]] Run generate(const Recipe& recipe, Coverage* coverage = nullptr) const;
    [[nodiscard]] Run generate(std::uint64_t seed) const { return generate(Recipe{.seed = seed}); }

private:
    /// Options, placement and entities. Returns the kinds of fault that the run has.
    FaultKinds populate(WorldSpec& world, Dice& dice) const;
    /// The same for a protocol that lists its steps.
    FaultKinds populate_plainly(WorldSpec& world, Dice& dice) const;
    [[nodiscard]] bool is_set(std::string_view path) const;
    void apply_settings(Scenario& scenario) const;

    /// The model, or an empty scenario, with the overrides.
    Scenario given_;
    bool has_model_;
    FaultKinds allowed_faults_;
    /// What `--set` named, such as "network.drop".
    std::vector<std::string> set_paths_;
};

}  // namespace ghostsim::scenarios
