#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/check/logs.hpp>

namespace ghostsim::check {

/// What some clauses of one property ask of a log.
struct Clauses {
    enum Trait : std::uint8_t {
        none = 0,
        /// They go by what came before, so the log must have the entity's creation.
        from_birth = 1,
        /// A part that is missing from another node's log cannot cause them.
        local = 2,
        /// They compare one node's time with another's.
        one_clock = 4,
        /// They are one fault, which each order of the facts shows at another point.
        one_fault = 8,
    };

    std::string_view property;
    /// Between spaces.
    std::string_view names;
    /// Between spaces, events that must occur: `a|b` is either, and `a:f` is one with that field.
    std::string_view needs;
    int traits = none;

    [[nodiscard]] bool is(Trait trait) const { return (traits & trait) != 0; }
    [[nodiscard]] std::vector<std::string_view> listed() const;
    /// The needs that the logs do not meet, such as "update with version".
    [[nodiscard]] std::vector<std::string> lacking_in(const Logs& logs) const;
};

/// An event that the logs seem to leave out though they have its counterpart, which would look like
/// this violation.
std::optional<Event> left_out_event(const Violation& violation, const Logs& logs);

/// Those of the built-in properties.
std::span<const Clauses> all_clauses();

/// Null for a property that a user's program adds.
const Clauses* clauses_with(std::string_view property, std::string_view clause);

}  // namespace ghostsim::check
