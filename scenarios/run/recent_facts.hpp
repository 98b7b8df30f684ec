#pragma once

#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>

namespace ghostsim::scenarios {

/// Gives each violation the last few facts about its entity, or else about its node, as a second
/// run of the same scenario goes by. So a run that passes keeps no facts at all.
class RecentFacts final : public FactSink {
public:
    RecentFacts(std::vector<Violation>& violations, const Names& names)
        : violations_(&violations), names_(&names) {}

    void on(const Fact& fact) override;

private:
    std::vector<Violation>* violations_;
    const Names* names_;
};

}  // namespace ghostsim::scenarios
