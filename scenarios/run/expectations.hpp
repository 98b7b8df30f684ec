#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <ghostsim/model/entity_view.hpp>
#include <ghostsim/scenarios/distribution.hpp>
#include <ghostsim/scenarios/scenario.hpp>

namespace ghostsim::scenarios {

/// Judges the `assert` steps. It matches their patterns as the facts go by, and so keeps no facts.
class Expectations {
public:
    Expectations(const std::vector<Step>& steps, const WorldSpec& world);

    /// For the facts from the first step on.
    void on(const Fact& fact);

    /// Why the assert at this index does not hold, if it does not. Each is judged once.
    std::optional<std::string> judge(std::size_t step_index,
                                     const std::vector<EntityView>& entities,
                                     const std::vector<Metric>& metrics);

private:
    struct Watch {
        const step::Assert* expected;
        std::size_t seen_count = 0;
        /// What matched one of `never`, in words.
        std::optional<std::string> forbidden;
        std::vector<std::size_t> counts;
    };

    const WorldSpec* world_;
    /// By step index.
    std::map<std::size_t, Watch> watches_;
};

}  // namespace ghostsim::scenarios
