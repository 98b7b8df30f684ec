#pragma once

#include <vector>

#include <ghostsim/scenarios/check/hearing.hpp>

namespace ghostsim::check {

struct Trial {
    /// In the order in which they came to light.
    std::vector<Finding> findings;
    bool begins_in_mid_life = false;
};

/// Hears the logs in their likeliest order. A charge from that is heard again with each node in
/// turn as late as the logs allow, which shows any two unordered facts both ways round. It is
/// proven only if it comes up at the same fact every time.
Trial try_logs(const Brief& brief);

}  // namespace ghostsim::check
