#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/properties/docket.hpp>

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
    Report(std::string_view property, Docket& docket) : property_(property), docket_(&docket) {}

    /// Ids among the values become names, and times become seconds. Files of known findings quote
    /// `clause`, so it stays when the sentence is reworded.
    template <class... Values>
    [[gnu::cold]] void violation(std::string_view clause, const Subject& subject,
                                 fmt::format_string<Word<Values>...> sentence,
                                 const Values&... values) const {
        if (std::vector<Violation>* list = list_with_room_for(clause, subject.entity)) {
            file(*list, clause, subject, fmt::format(sentence, word(values)...));
        }
    }

    template <class... Values>
    [[gnu::cold]] void violation(std::string_view clause, const Fact& fact,
                                 fmt::format_string<Word<Values>...> sentence,
                                 const Values&... values) const {
        violation(clause, Subject{fact.entity, fact.node, fact.t}, sentence, values...);
    }

private:
    /// Null if there is nothing to file.
    [[nodiscard]] std::vector<Violation>* list_with_room_for(std::string_view clause,
                                                             EntityId entity) const;
    void file(std::vector<Violation>& list, std::string_view clause, const Subject& subject,
              std::string message) const;

    [[nodiscard]] std::string word(EntityId entity) const;
    [[nodiscard]] std::string word(NodeId node) const;
    [[nodiscard]] std::string word(SpaceId space) const;
    static std::string word(Time time);
    static std::string word(Point point) { return format_point(point); }
    static std::string word(std::string_view text);
    static std::string word(std::int64_t number);
    static std::string word(std::uint64_t number);

    std::string_view property_;
    Docket* docket_;
};

}  // namespace ghostsim::properties
