#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/traces/palette.hpp>
#include <ghostsim/traces/states/tally.hpp>

namespace ghostsim::traces::states {

struct StateBox {
    State state{};
    bool is_reached = false;
    bool is_violating = false;
    /// The steps that stay in the state, such as "update applied x 3".
    std::vector<std::string> loops;
    /// In words. A violation that stands in several machines is told in one.
    std::vector<std::string> violations;
};

struct Arrow {
    enum class Kind : std::uint8_t { taken, never_taken, undeclared };

    State from{};
    State to{};
    Kind kind{};
    bool is_violating = false;
    std::vector<std::string> causes;
};

/// One machine.
struct Panel {
    Machine machine{};
    std::string_view heading;
    /// Such as "8 of 30 transitions taken".
    std::string score;
    std::vector<StateBox> boxes;
    std::vector<Arrow> arrows;
};

/// A tally beside the declared tables, with no file format. Only `title`, `caption` and the
/// violations hold a trace's text.
struct Chart {
    std::string title;
    std::string caption;
    std::vector<Panel> panels;
    /// Those that stand in no state of these machines.
    std::vector<std::string> violations;
    /// What is left out, or nothing.
    std::string cut;
};

/// Whether the protocols that were tallied have that machine.
bool has_machine(const Tally& tally, Machine machine);

/// Of that machine, or of all that the protocols have.
Chart chart_of(const Tally& tally, std::optional<Machine> machine);

palette::Colours colours_of(const StateBox& box);
palette::Colours colours_of(const Arrow& arrow);

std::string to_dot(const Chart& chart);
std::string to_mermaid(const Chart& chart);
std::string to_text(const Chart& chart);

}  // namespace ghostsim::traces::states
