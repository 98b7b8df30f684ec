#include <algorithm>
#include <iterator>

#include <ghostsim/scenarios/metrics.hpp>

namespace ghostsim::scenarios {
namespace {

std::vector<Metric> migration_metrics(const Migrations& moves) {
    std::vector<Metric> list{
        {"attempts", moves.attempts, "Migrations that began"},
        {"successes", moves.successes, "Migrations that ended on their target"},
        {"failures", moves.failures, "Migrations that were rolled back, or never ended"},
        {"soft_rollbacks", moves.soft_rollbacks, "Migrations whose source took the entity back"},
        {"hard_rollbacks", moves.hard_rollbacks, "Rollbacks to a backup or to storage"},
        {"calls_lost", moves.calls.lost, "Calls sent, and neither run nor refused so far"},
        {"calls_repeated", moves.calls.repeated, "Times that a call ran again"},
        {"calls_reordered", moves.calls.reordered,
         "Calls that ran after a later one of the same sender, entity and route"},
    };
    moves.duration_ms.list_in(list, "duration_ms", "From a migration's trigger to its end");
    moves.freeze_ms.list_in(list, "freeze_ms", "From the loss of the real to the migration's end");
    moves.confirm_wait_ms.list_in(list, "confirm_wait_ms",
                                  "From sending the snapshot to the migration's end");
    moves.snapshot_bytes.list_in(list, "snapshot_bytes", "The size of a migration's snapshot");
    moves.preload_ms.list_in(list, "preload_ms", "How long a client took to preload");
    return list;
}

}  // namespace

std::vector<Metric> alerts_of(const Migrations& migrations) {
    const Alerts& alerts = migrations.alerts;
    return {
        {"alerts.failure_rate", alerts.failure_rate,
         "Windows of 60 s in which over 2% of a node's migrations failed"},
        {"alerts.slow", alerts.slow, "Windows of 60 s in which a node's P99 was over 1500 ms"},
        {"alerts.hard_rollbacks", alerts.hard_rollbacks,
         "Windows of 60 s in which under 90% of a node's failures were soft rollbacks"},
        {"alerts.load", alerts.load, "Times that a region was over 80% full for 10 min"},
        {"alerts.late_message", alerts.late_message,
         "Alarms about a message that came after its route window"},
    };
}

std::vector<Metric> metrics_of(const Stats& stats, const Migrations& migrations, const Felt& felt) {
    std::vector<Metric> list;
    for (const MetricInfo& info : all_metrics()) {
        list.push_back({std::string(info.name), stats.*info.value, std::string(info.summary)});
    }
    std::ranges::move(migration_metrics(migrations), std::back_inserter(list));
    std::ranges::move(alerts_of(migrations), std::back_inserter(list));
    std::ranges::move(metrics_of(felt), std::back_inserter(list));
    return list;
}

const std::vector<Metric>& metric_catalogue() {
    static const std::vector<Metric> catalogue = metrics_of({}, {}, {});
    return catalogue;
}

}  // namespace ghostsim::scenarios
