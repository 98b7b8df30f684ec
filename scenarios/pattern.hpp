#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/model/fact.hpp>

namespace ghostsim::scenarios {

/// A fact with some fields left out.
struct Pattern {
    /// A value under a key that only some events have, such as `message` or `from`.
    template <class T>
    struct Keyed {
        std::string key;
        // With a default value here, clang 19 crashes on every use.
        T value;
    };

    std::optional<Event> event;
    std::optional<NodeId> node;
    std::optional<EntityId> entity;
    std::optional<SpaceId> space;
    /// no_node matches `null`, as in a `base.route` to nowhere.
    std::optional<Keyed<NodeId>> peer;
    std::optional<Keyed<std::string>> name;
    std::optional<Keyed<std::string>> route;
    std::optional<Keyed<EntityId>> other;
    std::optional<std::uint64_t> id;
    std::optional<std::int64_t> version;
    /// In any order.
    std::optional<std::vector<NodeId>> awaiting;
    std::optional<Time> t;

    /// As the scenario has it, in compact JSON: for messages, and to save it again.
    std::string text;

    [[nodiscard]] bool matches(const Fact& fact) const;
};

}  // namespace ghostsim::scenarios
