#include <algorithm>
#include <deque>
#include <map>
#include <ranges>
#include <set>
#include <tuple>
#include <utility>

#include <boost/unordered/unordered_flat_map.hpp>

#include <ghostsim/traces/causal_order.hpp>

namespace ghostsim::traces {
namespace {

using Order = std::vector<const Fact*>;
/// A sender and an id. The maps with such keys are only looked into, so their order cannot leak.
using MessageKey = std::pair<NodeId, std::uint64_t>;

class LogMerger {
public:
    explicit LogMerger(const Order& facts) {
        for (const Fact* fact : facts) {
            logs_[fact->node].push_back(fact);
            if (fact->event == Event::send) {
                unsent_[{fact->node, fact->id}];
            }
        }
        for (const auto& [node, log] : logs_) {
            offer(log.front());
        }
    }

    Order merge() && {
        Order order;
        while (!heads_.empty()) {
            const Fact* const fact = std::get<const Fact*>(heads_.extract(heads_.begin()).value());
            order.push_back(fact);
            if (fact->event == Event::send) {
                release({fact->node, fact->id});
            }
            std::deque<const Fact*>& log = logs_[fact->node];
            log.pop_front();
            if (!log.empty()) {
                offer(log.front());
            }
        }
        return order;
    }

private:
    using Rank = std::tuple<bool, bool, Time, const Fact*>;

    /// A fact that must wait only ranks last, so logs that contradict each other still merge.
    static Rank rank_of(const Fact* fact, bool must_wait) {
        return {fact->node == no_node, must_wait, fact->t, fact};
    }

    void offer(const Fact* fact) {
        const auto awaited =
            fact->event == Event::receive ? unsent_.find({fact->peer, fact->id}) : unsent_.end();
        if (awaited != unsent_.end()) {
            awaited->second.push_back(fact);
        }
        heads_.insert(rank_of(fact, awaited != unsent_.end()));
    }

    void release(const MessageKey& message) {
        const auto sent = unsent_.find(message);
        if (sent == unsent_.end()) {
            return;
        }
        for (const Fact* receive : sent->second) {
            if (heads_.erase(rank_of(receive, true)) > 0) {
                heads_.insert(rank_of(receive, false));
            }
        }
        unsent_.erase(sent);
    }

    std::map<NodeId, std::deque<const Fact*>> logs_;
    /// The next fact of each log.
    std::set<Rank> heads_;
    /// With the receives that wait for each.
    boost::unordered_flat_map<MessageKey, Order> unsent_;
};

}  // namespace

Order causal_order(const Trace& trace) {
    Order order;
    order.reserve(trace.facts.size());
    for (const Fact& fact : trace.facts) {
        order.push_back(&fact);
    }
    if (!trace.has_global_clock) {
        return LogMerger(order).merge();
    }
    if (!std::ranges::is_sorted(order, {}, &Fact::t)) {
        std::ranges::sort(order, {}, [](const Fact* fact) { return std::pair(fact->t, fact); });
    }
    return order;
}

std::size_t position_of(const Violation& violation, std::span<const Fact* const> order,
                        bool has_global_clock) {
    if (has_global_clock) {
        return std::ranges::upper_bound(order, violation.t, {}, &Fact::t) - order.begin();
    }
    const auto last = std::ranges::find_if(std::ranges::reverse_view(order), [&](const Fact* fact) {
        return fact->t <= violation.t &&
               (violation.node == no_node || fact->node == violation.node);
    });
    return order.rend() - last;
}

std::vector<std::size_t> sends_of(std::span<const Fact* const> order) {
    std::vector<std::size_t> sends(order.size(), no_position);
    boost::unordered_flat_map<MessageKey, std::size_t> sent;
    for (std::size_t position = 0; position < order.size(); ++position) {
        const Fact& fact = *order[position];
        const bool is_receive = fact.event == Event::receive;
        if (fact.event == Event::send) {
            sent[{fact.node, fact.id}] = position;
        } else if (is_receive || fact.event == Event::packet_drop ||
                   fact.event == Event::packet_resend) {
            // Ids are per sender, and whoever transmits a message may not have sent it first.
            const auto send = sent.find({is_receive ? fact.peer : fact.node, fact.id});
            if (send != sent.end() && (is_receive || order[send->second]->name == fact.name)) {
                sends[position] = send->second;
            }
        }
    }
    return sends;
}

}  // namespace ghostsim::traces
