#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include <ghostsim/scenarios/check/clocks.hpp>

namespace ghostsim::check {
namespace {

/// Twice what quartz is commonly made to.
constexpr double drift_rate = 1e-4;

using Distances = std::vector<std::optional<double>>;

double microseconds(Duration duration) {
    return static_cast<double>(duration.count());
}

/// Bellman-Ford. Drift makes cycles that only ever shorten, and then the first path found counts.
Distances distances_from(NodeId source, std::size_t size, const Leads& leads, bool is_backward,
                         bool may_shorten = true) {
    Distances distances(size);
    distances[index_of(source)] = 0;
    for (std::size_t round = 0; round <= size; ++round) {
        const Distances last = distances;
        for (const auto& [link, lead] : leads) {
            const auto& near = last[index_of(is_backward ? link.to : link.from)];
            const std::size_t far = index_of(is_backward ? link.from : link.to);
            if (near && (may_shorten || !last[far])) {
                const double length = *near + microseconds(lead);
                distances[far] = std::min(length, distances[far].value_or(length));
            }
        }
        if (distances == last) {
            return distances;
        }
    }
    return distances_from(source, size, leads, is_backward, false);
}

}  // namespace

Clocks::Clocks(const Logs& logs, const Leads& leads) : clocks_(logs.nodes().size()) {
    for (const NodeLog& log : logs.nodes()) {
        drift_ = std::max(drift_, drift_rate * microseconds(log.last_time - log.first_time));
    }
    std::map<NodeId, int> link_counts;
    for (const auto& [link, lead] : leads) {
        ++link_counts[link.from];
        ++link_counts[link.to];
    }
    std::vector<std::pair<int, NodeId>> busiest_first;
    busiest_first.reserve(link_counts.size());
    for (const auto& [node, count] : link_counts) {
        busiest_first.emplace_back(-count, node);
    }
    std::ranges::sort(busiest_first);
    for (const auto& [count, node] : busiest_first) {
        if (clocks_[index_of(node)].reference == no_node) {
            set_against(node, leads);
        }
    }
}

void Clocks::set_against(NodeId reference, const Leads& leads) {
    const Distances out = distances_from(reference, clocks_.size(), leads, false);
    const Distances back = distances_from(reference, clocks_.size(), leads, true);
    const auto offset_of = [&](std::size_t node) {
        const double most = out[node] ? *out[node] : -*back[node];
        return std::midpoint(most, back[node] ? -*back[node] : most);
    };
    // A node that is set already carries the guess over, though it bounds nothing.
    double shift = 0;
    for (std::size_t node = 0; node < clocks_.size(); ++node) {
        if ((out[node] || back[node]) && clocks_[node].reference != no_node) {
            shift = clocks_[node].offset - offset_of(node);
        }
    }
    for (std::size_t node = 0; node < clocks_.size(); ++node) {
        if ((out[node] || back[node]) && clocks_[node].reference == no_node) {
            clocks_[node] = {reference, offset_of(node) + shift};
            if (out[node] && back[node]) {
                clocks_[node].error = std::abs(*out[node] + *back[node]) / 2;
            }
        }
    }
}

double Clocks::common_time(NodeId node, Time t) const {
    return microseconds(t) - clocks_.at(index_of(node)).offset;
}

bool Clocks::is_earlier(NodeId node, Time t, NodeId other, Time other_t) const {
    const Clock& first = clocks_.at(index_of(node));
    const Clock& second = clocks_.at(index_of(other));
    return first.error && second.error && first.reference == second.reference &&
           common_time(node, t) + *first.error + *second.error + drift_ <
               common_time(other, other_t);
}

}  // namespace ghostsim::check
