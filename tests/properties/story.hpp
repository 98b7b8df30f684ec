#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/properties/judge.hpp>
#include <ghostsim/tests/support/catch.hpp>

namespace ghostsim::tests {

/// Facts told to a judge, one to a line or between semicolons: "NODE EVENT [NAME] key=value ...",
/// or only "EVENT" if it has no node. The entity is hero unless `entity=` says otherwise, and time
/// rises by a millisecond with each fact unless `t=` gives it in milliseconds. A point is "x,z".
class Story {
public:
    explicit Story(std::string_view facts = "", properties::Terms terms = {});

    Story& then(std::string_view facts);
    void forget_hero() { judge_.forget(EntityId{0}); }
    /// A copy of the judge hears these facts, and the story stays as it was.
    [[nodiscard]] std::vector<Violation> with(std::string_view facts);

    [[nodiscard]] const std::vector<Violation>& violations() const { return judge_.violations(); }
    [[nodiscard]] std::string books() const;

private:
    void tell(properties::Judge& judge, std::string_view facts, Time& now);

    std::deque<std::string> texts_;
    Names names_{.nodes = {"A", "B", "C", "base"},
                 .entities = {"hero", "other"},
                 .spaces = {"world", "cave"}};
    properties::Judge judge_;
    Time now_{};
};

/// There is no violation.
void passes(const std::vector<Violation>& violations);
/// The first violation is of `property`, and its message contains `words`.
void fails(const std::vector<Violation>& violations, std::string_view property,
           std::string_view words);

}  // namespace ghostsim::tests
