#include <algorithm>
#include <array>

#include <ghostsim/scenarios/stats.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr auto metrics = std::to_array<MetricInfo>({
    {"messages", &Stats::messages, "Work messages handled"},
    {"housekeeping", &Stats::housekeeping, "Housekeeping messages handled"},
    {"packets", &Stats::packets, "Packets sent, acks and resends included"},
    {"bytes", &Stats::bytes, "The size of those packets, headers included"},
    {"packets_dropped", &Stats::packets_dropped, "Packets that the network lost"},
    {"packets_duplicated", &Stats::packets_duplicated, "Packets that the network doubled"},
    {"packets_reordered", &Stats::packets_reordered, "Packets that the network let lag"},
    {"resends", &Stats::resends, "Work messages transmitted again"},
    {"offloads", &Stats::offloads, "Offloads that arrived"},
    {"teleports", &Stats::teleports, "Teleports by mailbox that arrived"},
    {"bounces", &Stats::bounces, "Teleports that came back"},
    {"ghosts_created", &Stats::ghosts_created, "Ghosts created"},
    {"ghosts_deleted", &Stats::ghosts_deleted, "Ghosts deleted"},
    {"messages_stored", &Stats::messages_stored, "Times that a ghost message was buffered"},
    {"messages_forwarded", &Stats::messages_forwarded, "Hops towards a real that had moved"},
    {"calls", &Stats::calls, "Method calls that ran"},
    {"call_delay_max_ms", &Stats::call_delay_max_ms, "The longest that a call took to run", true},
    {"script_errors", &Stats::script_errors, "Scripts that tried what they may not do"},
    {"cells_deleted", &Stats::cells_deleted, "Cells deleted"},
    {"deaths", &Stats::deaths, "Processes that were declared dead"},
    {"restores", &Stats::restores, "Reals restored from a backup"},
    {"ended_down", &Stats::ended_down,
     "1 if the server is down, so that nothing is checked at rest"},
    {"simulated_us", &Stats::simulated_us, "Simulated time, in microseconds"},
});

}  // namespace

void Stats::add(const Stats& other) {
    for (const MetricInfo& metric : metrics) {
        std::uint64_t& ours = this->*metric.value;
        const std::uint64_t theirs = other.*metric.value;
        ours = metric.is_maximum ? std::max(ours, theirs) : ours + theirs;
    }
    probes.resize(std::max(probes.size(), other.probes.size()));
    for (std::size_t index = 0; index < other.probes.size(); ++index) {
        probes[index] += other.probes[index];
    }
}

std::span<const MetricInfo> all_metrics() {
    return metrics;
}

}  // namespace ghostsim::scenarios
