#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <tuple>
#include <utility>

#include <ghostsim/traces/causal_order.hpp>

namespace ghostsim::traces {
namespace {

using Order = std::vector<const Fact*>;

Order merge_logs(const Order& facts) {
    std::map<NodeId, std::deque<const Fact*>> logs;
    std::set<std::pair<NodeId, std::uint64_t>> unsent;
    for (const Fact* fact : facts) {
        logs[fact->node].push_back(fact);
        if (fact->event == Event::send) {
            unsent.emplace(fact->node, fact->id);
        }
    }
    // A fact that must wait only ranks last, so logs that contradict each other still merge.
    const auto rank = [&unsent](const auto& log) {
        const Fact& next = *log.second.front();
        const bool must_wait =
            next.event == Event::receive && unsent.contains({next.peer, next.id});
        return std::tuple(next.node == no_node, must_wait, next.t, &next);
    };

    Order order;
    order.reserve(facts.size());
    while (!logs.empty()) {
        const auto log = std::ranges::min_element(logs, {}, rank);
        const Fact* const fact = log->second.front();
        order.push_back(fact);
        if (fact->event == Event::send) {
            unsent.erase({fact->node, fact->id});
        }
        log->second.pop_front();
        if (log->second.empty()) {
            logs.erase(log);
        }
    }
    return order;
}

}  // namespace

Order causal_order(const Trace& trace) {
    Order order;
    order.reserve(trace.facts.size());
    for (const Fact& fact : trace.facts) {
        order.push_back(&fact);
    }
    if (!trace.has_global_clock) {
        return merge_logs(order);
    }
    std::ranges::sort(order, {}, [](const Fact* fact) { return std::pair(fact->t, fact); });
    return order;
}

}  // namespace ghostsim::traces
