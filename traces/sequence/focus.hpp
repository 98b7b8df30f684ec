#pragma once

#include <set>

#include <ghostsim/traces/render.hpp>
#include <ghostsim/traces/selection.hpp>

namespace ghostsim::traces::sequence {

/// What the sequence view is about, in any format.
struct Focus {
    /// Narrowed to the causal slice, and to the chosen nodes and messages.
    Selection selection;
    /// The first one that concerns the chosen entities, if any.
    const Violation* violation = nullptr;
    /// The chosen nodes, if any.
    std::set<NodeId> nodes;

    /// Whether what is about no entity is unwanted: entities are chosen, and no slice has picked
    /// the part of it that matters to them.
    bool is_about_entities_only = false;

    [[nodiscard]] bool shows(NodeId node) const { return nodes.empty() || nodes.contains(node); }
};

/// Throws InputError.
Focus focus_on(const Trace& trace, const RenderOptions& options);

/// Whether the fact's name is that of a message.
bool is_about_a_message(const Fact& fact);

}  // namespace ghostsim::traces::sequence
