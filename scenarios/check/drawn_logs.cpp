#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/check/drawn_logs.hpp>

namespace ghostsim::check {

DrawnLogs read_for_drawing(std::span<const std::filesystem::path> files, const Options& options) {
    Logs logs;
    traces::TraceBuilder builder;
    for (const std::filesystem::path& file : files) {
        logs.read(file, &builder);
    }
    if (logs.is_empty()) {
        throw InputError(logs.warnings().front());
    }
    std::string title = traces::name_of_log(files.front().filename());
    if (files.size() > 1) {
        title += fmt::format(" and {} more", files.size() - 1);
    }
    DrawnLogs drawn{std::move(builder).finish(logs.lexicon(), std::move(title)), logs.warnings()};
    traces::Trace& trace = drawn.trace;
    if (logs.spread_node() != no_node) {
        drawn.spread_node = trace.names.of(logs.spread_node());
        return drawn;
    }
    // The verdict of a run on one clock is in its trace. Once that is split, its times may not be.
    const bool is_as_recorded = files.size() == 1 && trace.has_global_clock;
    if (is_as_recorded && (logs.is_whole() || !trace.violations.empty())) {
        return drawn;
    }
    const Result result = check_logs(logs, options);
    drawn.warnings = result.warnings;
    trace.has_global_clock = result.skew == Duration{};
    if (!result.violations.empty()) {
        trace.violations.clear();
    }
    for (const Finding& finding : result.violations) {
        Violation& violation = trace.violations.emplace_back(finding.violation);
        const std::vector<std::string>& entities = trace.names.entities;
        if (finding.entity) {
            violation.entity =
                id_at<EntityId>(std::ranges::find(entities, *finding.entity) - entities.begin());
        }
        // Its time is on no node's clock.
        if (finding.is_at_rest && !trace.has_global_clock) {
            violation.node = no_node;
        }
    }
    return drawn;
}

}  // namespace ghostsim::check
