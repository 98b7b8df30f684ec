#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include <ghostsim/traces/causal_order.hpp>
#include <ghostsim/traces/past.hpp>

namespace ghostsim::traces {
namespace {

using Facts = std::span<const Fact* const>;

/// What a node is busy with.
struct Handling {
    std::uint64_t handler = 0;
    std::size_t receive = no_position;
    /// A packet's header can have effects before its first message has.
    std::vector<std::size_t> before_receive;
};

/// Without a global clock, all may have come earlier that did not follow from the violation.
void find_earlier(Past& past, Facts order, const Violation& violation, bool has_global_clock) {
    std::fill_n(past.is_earlier.begin(), past.end, true);
    if (has_global_clock || violation.node == no_node) {
        return;
    }
    std::set<NodeId> informed{violation.node};
    for (std::size_t position = past.end; position < order.size(); ++position) {
        const Fact& fact = *order[position];
        if (fact.event == Event::receive && past.sends[position] != no_position &&
            !past.is_earlier[past.sends[position]]) {
            informed.insert(fact.node);
        }
        past.is_earlier[position] = !informed.contains(fact.node);
    }
}

void link_to_trigger(Past& past, Facts order, std::size_t position, Handling& handling) {
    const Fact& fact = *order[position];
    past.triggers[position] = handling.receive;
    if (handling.receive == no_position) {
        if (fact.handler != 0) {
            handling.before_receive.push_back(position);
        }
    } else if (fact.handler == 0 && fact.t != order[handling.receive]->t) {
        // A log without handlers does not say where the handling of a message ends.
        handling.receive = no_position;
    }
}

void link_facts(Past& past, Facts order) {
    std::map<NodeId, Handling> handlings;
    for (std::size_t position = 0; position < order.size(); ++position) {
        const Fact& fact = *order[position];
        if (!past.is_earlier[position] || is_transmission(fact) || is_about_a_link(fact)) {
            continue;
        }
        Handling& handling = handlings[fact.node];
        if (handling.handler != fact.handler) {
            handling = {.handler = fact.handler};
        }
        if (fact.event != Event::receive) {
            link_to_trigger(past, order, position, handling);
            continue;
        }
        handling.receive = position;
        if (past.sends[position] != no_position) {
            past.receives[past.sends[position]] = position;
        }
        for (const std::size_t early : std::exchange(handling.before_receive, {})) {
            past.triggers[early] = position;
        }
    }
}

void survey_messages(Past& past, Facts order, bool has_global_clock) {
    std::vector<Duration> latencies;
    for (std::size_t position = 0; position < order.size(); ++position) {
        if (past.receives[position] != no_position && has_global_clock) {
            latencies.push_back(order[past.receives[position]]->t - order[position]->t);
        }
        if (past.triggers[position] != no_position && order[position]->event != Event::send) {
            past.has_effect[past.triggers[position]] = true;
        }
    }
    if (!latencies.empty()) {
        const auto median = latencies.begin() + (std::ssize(latencies) / 2);
        std::ranges::nth_element(latencies, median);
        past.usual_latency = *median;
    }
}

}  // namespace

Past past_of(const Violation& violation, std::span<const Fact* const> order,
             bool has_global_clock) {
    Past past{.end = position_of(violation, order, has_global_clock),
              .is_earlier = std::vector<bool>(order.size()),
              .sends = sends_of(order),
              .receives = std::vector(order.size(), no_position),
              .triggers = std::vector(order.size(), no_position),
              .has_effect = std::vector<bool>(order.size())};
    find_earlier(past, order, violation, has_global_clock);
    link_facts(past, order);
    survey_messages(past, order, has_global_clock);
    return past;
}

}  // namespace ghostsim::traces
