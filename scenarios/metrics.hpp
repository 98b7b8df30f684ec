#pragma once

#include <vector>

#include <ghostsim/scenarios/felt.hpp>
#include <ghostsim/scenarios/migrations.hpp>
#include <ghostsim/scenarios/stats.hpp>

namespace ghostsim::scenarios {

/// All that a scenario can assert on, always in the same order.
std::vector<Metric> metrics_of(const Stats& stats, const Migrations& migrations, const Felt& felt);

/// The same for their names and summaries alone.
const std::vector<Metric>& metric_catalogue();

/// Those of them that are alerts.
std::vector<Metric> alerts_of(const Migrations& migrations);

}  // namespace ghostsim::scenarios
