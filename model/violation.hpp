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

}  // namespace ghostsim
