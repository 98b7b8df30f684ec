#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/selection.hpp>
#include <ghostsim/traces/sequence/standing.hpp>

// A sequence diagram as rows of words, with no geometry and no file format.

namespace ghostsim::traces::sequence {

/// What kind of thing a row tells.
enum class Mark : std::uint8_t {
    /// A message that leaves or arrives, and nothing else.
    none,
    plain,
    real,
    ghost,
    store,
    replay,
    drop,
    resend,
    fault,
    crash,
    cut,
    heal,
    violation,
};

inline constexpr std::size_t no_row = SIZE_MAX;
inline constexpr std::size_t no_message = SIZE_MAX;
inline constexpr std::size_t no_column = SIZE_MAX;

struct Row {
    enum class Kind : std::uint8_t { send, receive, note };

    Kind kind = Kind::note;
    Mark mark = Mark::none;
    Time t{};
    /// No node for a note about the whole run.
    NodeId node = no_node;
    /// Where a message was addressed, or who sent what is received.
    NodeId peer = no_node;
    EntityId entity = no_entity;
    /// One sentence, without the time.
    std::string text;
    /// The row's place among the selection's moments.
    std::size_t moment = 0;

    /// The two ends of an arrow and its drops have the same number.
    std::size_t arrow = no_message;
    /// The message's name, and how many it stands for: "onload", "update x 57", "createGhost +2".
    std::string label;
    /// The same in full, with its entity if the diagram has several.
    std::string load;
    /// How the text ends: what else there is to say about the message.
    std::string remark;
    /// Whether the trace has the arrow's other end, drawn or not.
    bool is_paired = false;
    /// The row of that end, if it is drawn.
    std::size_t other_end = no_row;
    /// On both ends: something that followed from its send reached the receiver first.
    bool is_overtaken = false;

    /// The directed links that are cut or healed.
    std::vector<std::pair<NodeId, NodeId>> links;

    void add_remark(std::string_view words) {
        text += words;
        remark += words;
    }
};

/// How a stretch of a lifeline is drawn.
struct Shade {
    Role role = Role::absent;
    Health health = Health::running;
    bool is_storing = false;
    /// Whether a link to or from the node is held or cut.
    bool is_cut_off = false;

    friend bool operator==(const Shade&, const Shade&) = default;
};

struct Lifeline {
    NodeId node = no_node;
    std::string name;
    /// What the node holds where the diagram begins: "real: hero".
    std::vector<std::string> holdings;
    /// Above each row, and then below the last.
    std::vector<Shade> shades;
};

struct Diagram {
    std::string title;
    /// The violation that the diagram explains, in words, if it is drawn.
    std::string headline;
    std::string caption;
    /// What was left out to keep the diagram readable, and the filters that choose a part.
    std::string cut;
    /// The entity whose roles shade the lifelines, if any.
    std::string subject;
    std::vector<Lifeline> lifelines;
    std::vector<Row> rows;

    [[nodiscard]] std::size_t column_of(NodeId node) const;
    /// For formats whose arrows are level, and drawn where they arrive: whether a send needs a row
    /// of its own, since its arrow alone would tell a wrong order.
    [[nodiscard]] bool needs_own_row(std::size_t send) const;
};

/// More than anyone reads, and less than a PNG can hold.
inline constexpr std::size_t rows_max = 300;

inline constexpr std::string_view nothing_to_draw = "Nothing happens here that this view draws.";

/// Folds what repeats, and cuts what is still longer than `row_limit`.
Diagram readable_diagram(const Trace& trace, const RenderOptions& options,
                         std::size_t row_limit = rows_max);

std::string to_dot(const Diagram& diagram);
std::string to_text(const Diagram& diagram);

/// Cut until Mermaid accepts its size.
Picture mermaid_picture(const Trace& trace, const RenderOptions& options);

}  // namespace ghostsim::traces::sequence
