#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/selection.hpp>

// A sequence diagram as rows of words, with no geometry and no file format.

namespace ghostsim::traces::sequence {

enum class Tone : std::uint8_t { real, ghost, buffer, fault, plain, violation };

struct Note {
    Tone tone = Tone::plain;
    std::string text;
};

struct Row {
    enum class Kind : std::uint8_t { send, receive, note };

    Kind kind = Kind::note;
    Time t{};
    /// No node for a note about the whole run.
    NodeId node = no_node;
    /// Where a send was addressed, or who sent what is received.
    NodeId peer = no_node;
    EntityId entity = no_entity;
    /// The two ends of an arrow have the same number. One of them may be missing.
    std::size_t arrow = 0;
    /// The note, or the message's name and how many it stands for.
    std::string text;
    /// What befell the message on its way.
    std::string aside;
    Tone tone = Tone::plain;
    /// Whether the trace has the arrow's other end, drawn or not.
    bool is_paired = false;
    /// The row's place among the selection's moments.
    std::size_t moment = 0;
};

struct Lifeline {
    NodeId node = no_node;
    std::string name;
    /// What the node holds where the diagram begins: "real: hero".
    std::vector<Note> holdings;
};

struct Diagram {
    std::string title;
    std::string caption;
    /// What was left out to keep the diagram readable, before the rows and after them.
    std::string cut_before;
    std::string cut_after;
    std::vector<Lifeline> lifelines;
    std::vector<Row> rows;
};

/// Folds what repeats, and cuts what is still too long.
Diagram readable_diagram(const Trace& trace, const RenderOptions& options);

std::string to_dot(const Diagram& diagram);

}  // namespace ghostsim::traces::sequence
