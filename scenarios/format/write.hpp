#pragma once

#include <span>
#include <string>

#include <ghostsim/scenarios/format/json_text.hpp>
#include <ghostsim/scenarios/scenario.hpp>

// The parts of a scenario file, as compact JSON text.

namespace ghostsim::scenarios::format {

/// `null` for no_node and no_space, which have the same number.
template <class Id>
std::string name_text(Id id, const Names& names) {
    return index_of(id) == index_of(no_node) ? "null" : in_quotes(names.of(id));
}

std::string nodes_text(std::span<const NodeId> nodes, const Names& names);

/// An object that starts with `from` and `to`.
ObjectText links_object(const sim::LinkSet& links, const Names& names);

/// From the pattern's fields, not from its `text`.
std::string pattern_text(const Pattern& pattern, const Names& names);

/// The whole step.
std::string action_text(const Action& action, const WorldSpec& world);

}  // namespace ghostsim::scenarios::format
