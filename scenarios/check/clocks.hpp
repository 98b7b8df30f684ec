#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include <ghostsim/scenarios/check/logs.hpp>

namespace ghostsim::check {

/// For each link, the least that a receiver's clock was ahead of the sender's for one message.
using Leads = std::map<sim::Link, Duration>;

/// Sets the nodes' clocks against each other as NTP does: no message arrives before it is sent, so
/// messages both ways hem in the difference. That takes each clock to run steadily.
class Clocks {
public:
    Clocks(const Logs& logs, const Leads& leads);

    /// The best guess of a time on a common clock, in microseconds.
    [[nodiscard]] double common_time(NodeId node, Time t) const;
    /// False unless the messages tie the two clocks, and leave no doubt.
    [[nodiscard]] bool is_earlier(NodeId node, Time t, NodeId other, Time other_t) const;

private:
    struct Clock {
        /// The node that it is set against.
        NodeId reference = no_node;
        double offset = 0;
        /// Unknown unless messages went both ways.
        std::optional<double> error;
    };

    void set_against(NodeId reference, const Leads& leads);

    std::vector<Clock> clocks_;
    double drift_ = 0;
};

}  // namespace ghostsim::check
