#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace ghostsim::scenarios {

/// What a run counted, set-up included. Each count is also a metric that a scenario can assert on.
struct Stats {
    std::uint64_t messages = 0;
    std::uint64_t housekeeping = 0;
    std::uint64_t packets = 0;
    std::uint64_t bytes = 0;
    std::uint64_t packets_dropped = 0;
    std::uint64_t packets_duplicated = 0;
    std::uint64_t packets_reordered = 0;
    std::uint64_t resends = 0;
    std::uint64_t offloads = 0;
    std::uint64_t teleports = 0;
    std::uint64_t bounces = 0;
    std::uint64_t ghosts_created = 0;
    std::uint64_t ghosts_deleted = 0;
    std::uint64_t messages_stored = 0;
    std::uint64_t messages_forwarded = 0;
    std::uint64_t calls = 0;
    std::uint64_t call_delay_max_ms = 0;
    std::uint64_t script_errors = 0;
    std::uint64_t cells_deleted = 0;
    std::uint64_t deaths = 0;
    std::uint64_t restores = 0;
    std::uint64_t ended_down = 0;
    std::uint64_t simulated_us = 0;
    /// Hits of each of Protocol::probes.
    std::vector<std::uint64_t> probes;

    /// Sums the counts, and keeps the greater of each maximum.
    void add(const Stats& other);
};

struct MetricInfo {
    std::string_view name;
    std::uint64_t Stats::* value;
    std::string_view summary;
    bool is_maximum = false;
};
std::span<const MetricInfo> all_metrics();

}  // namespace ghostsim::scenarios
