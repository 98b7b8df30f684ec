#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <ghostsim/traces/trace.hpp>

namespace ghostsim::traces {

/// Which facts may have come before a violation, and which of them set off which. Each list goes
/// by position in the causal order, and has `no_position` where there is no such fact.
struct Past {
    /// Where the violation stands.
    std::size_t end = 0;
    std::vector<bool> is_earlier;
    /// See `sends_of`.
    std::vector<std::size_t> sends;
    /// Of a send.
    std::vector<std::size_t> receives;
    /// The receive whose handling the fact is part of.
    std::vector<std::size_t> triggers;
    /// Whether the handling of a receive did more than send.
    std::vector<bool> has_effect;
    /// The median. It is 0 without a global clock.
    Duration usual_latency{};
};

Past past_of(const Violation& violation, std::span<const Fact* const> order, bool has_global_clock);

inline bool is_transmission(const Fact& fact) {
    return fact.event == Event::packet_drop || fact.event == Event::packet_resend;
}

inline bool is_about_a_link(const Fact& fact) {
    return fact.event == Event::link_cut || fact.event == Event::link_heal;
}

}  // namespace ghostsim::traces
