#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>

namespace ghostsim::properties {

/// Whom a violation concerns, where, and when it came to light.
struct Subject {
    EntityId entity = no_entity;
    NodeId node = no_node;
    Time t{};
};

/// Where one checker files its violations.
class Report {
    template <class>
    using Word = std::string;

public:
    /// The limit is per property, so that a flood of one kind hides no other.
    static constexpr std::size_t violations_per_property_max = 4;

    Report(std::string_view property, const Names& names, std::vector<Violation>& violations)
        : property_(property), names_(&names), violations_(&violations) {}

    /// Ids among the values become names, and times become seconds. Files of known findings quote
    /// `clause`, so it stays when the sentence is reworded.
    template <class... Values>
    [[gnu::cold]] void violation(std::string_view clause, const Subject& subject,
                                 fmt::format_string<Word<Values>...> sentence,
                                 const Values&... values) const {
        if (has_room_for(subject.entity)) {
            file(clause, subject, fmt::format(sentence, word(values)...));
        }
    }

    template <class... Values>
    [[gnu::cold]] void violation(std::string_view clause, const Fact& fact,
                                 fmt::format_string<Word<Values>...> sentence,
                                 const Values&... values) const {
        violation(clause, Subject{fact.entity, fact.node, fact.t}, sentence, values...);
    }

private:
    [[nodiscard]] bool has_room_for(EntityId entity) const;
    void file(std::string_view clause, const Subject& subject, std::string message) const;

    [[nodiscard]] std::string word(EntityId entity) const;
    [[nodiscard]] std::string word(NodeId node) const;
    [[nodiscard]] std::string word(SpaceId space) const;
    static std::string word(Time time);
    static std::string word(Point point) { return format_point(point); }
    static std::string word(std::string_view text);
    static std::string word(std::int64_t number);
    static std::string word(std::uint64_t number);

    std::string_view property_;
    const Names* names_;
    std::vector<Violation>* violations_;
};

}  // namespace ghostsim::properties
