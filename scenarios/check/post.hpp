#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/check/logs.hpp>
#include <ghostsim/scenarios/check/timing.hpp>

namespace ghostsim::check {

/// Whether it is a `receive` that says which message of another node it is.
bool is_traceable(const Fact& fact);

/// The messages that have been sent and not received, as a merge goes by.
class Post {
public:
    explicit Post(const Logs& logs) : logs_(&logs), last_ids_(logs.nodes().size()) {}

    void send(const Fact& fact, const Stamp& stamp);
    /// Where it was sent, if that has been seen.
    std::optional<Stamp> receive(const Fact& fact);

    /// Whether the `send` has not been seen, and the sender's ids do not rule it out.
    [[nodiscard]] bool may_be_unsent(const Fact& receipt) const;
    /// Whether an older message on that link is still on its way.
    [[nodiscard]] bool has_older(sim::Link link, const Stamp& sent) const;

private:
    struct Letter {
        NodeId to = no_node;
        Stamp stamp;
    };
    /// By sender and id. A restarted process may use an id again, and a broadcast has several.
    using Letters = std::multimap<std::pair<NodeId, std::uint64_t>, Letter>;

    [[nodiscard]] Letters::const_iterator find(const Fact& receipt) const;
    void drop_older_half();

    const Logs* logs_;
    Letters letters_;
    std::vector<std::uint64_t> last_ids_;
};

}  // namespace ghostsim::check
