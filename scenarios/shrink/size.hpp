#pragma once

#include <compare>
#include <cstddef>
#include <string_view>

#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

/// Steps that ask something of the servers, and the actions of their scripts.
std::size_t count_actions(const Scenario& scenario);

/// Whether every link has the same fixed latency, and no fault is left to chance.
bool has_fixed_network(const Scenario& scenario);

namespace shrinking {

/// An offload, ghost or unghost step in a world that places its entities by itself.
bool is_forced(const Step& step, const Scenario& scenario);

/// What shrinking makes smaller, the weightiest first. Every change that is kept lowers it, which
/// is why shrinking ends.
struct Size {
    /// The network's probabilities, ranges and overrides.
    std::size_t chances = 0;
    /// Crowds and wanderers, whose ways the seed chooses.
    std::size_t wanderers = 0;
    std::size_t forced_steps = 0;
    std::size_t actions = 0;
    /// Steps, entities, CellApps, spaces and cells.
    std::size_t parts = 0;
    /// How much the steps lean on timing and on packet counts, which any change of code may shift.
    std::size_t fragility = 0;
    /// The links that the steps name.
    std::size_t links = 0;
    /// Digits other than 0: round numbers have few.
    std::size_t digits = 0;
    Duration time{};
    std::size_t letters = 0;

    friend auto operator<=>(const Size&, const Size&) = default;
};

/// `text` is the scenario as a file.
Size size_of(const Scenario& scenario, std::string_view text);

}  // namespace shrinking
}  // namespace ghostsim::scenarios
