#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/model/ids.hpp>

namespace ghostsim {

struct Violation {
    std::string property;
    /// Which of the property's demands was not met, such as "ran-twice". It views a literal.
    std::string_view clause;
    EntityId entity = no_entity;
    /// Where it happened, if in one place.
    NodeId node = no_node;
    Time t{};
    /// One sentence: who, where, when, and what was expected.
    std::string message;
    /// The last few facts about the entity, or else the node, oldest first, as sentences.
    std::vector<std::string> recent_facts;
};

/// A property, or one clause of it, that a protocol's design does not promise.
struct Waiver {
    std::string_view property;
    /// Empty for all of them.
    std::string_view clause;
    std::string_view why;
    /// Otherwise it is about something that the protocol lacks, and is not even reported.
    bool is_reported = true;
};

}  // namespace ghostsim
