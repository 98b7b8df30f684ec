#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include <ghostsim/scenarios/check/merge.hpp>

namespace ghostsim::check {

/// Where another node was told for certain that a process had ended, once one has been.
using Obituary = std::shared_ptr<std::optional<Stamp>>;

/// What the logs have shown of the process on one node.
struct Process {
    /// Of its own facts.
    std::optional<Stamp> first;
    std::optional<Stamp> last;
    std::uint64_t facts_seen = 0;
    /// What it sent in its last fact, if no `handler` says that nothing more belongs to that.
    EntityId last_sent_entity = no_entity;

    bool is_down = false;
    bool is_dormant = false;
    bool is_fenced = false;
    /// The position of its last `node.crash`.
    std::uint64_t crashed_at = 0;
    /// Of that crash.
    Obituary obituary;
    /// It was declared dead or replaced, and its log has no end.
    bool is_missing = false;
    /// Its log is known to lack its first sends, what these nodes first sent to it, or its end.
    bool lacks_first_sends = false;
    std::set<NodeId> unheard;
    bool ends_early = false;

    [[nodiscard]] bool starts_late() const { return lacks_first_sends || !unheard.empty(); }
};

/// Follows each process from start to end.
class Processes {
public:
    explicit Processes(const Logs& logs);

    /// The process whose end this fact implies, though its log could not say so.
    [[nodiscard]] NodeId silently_ended_by(const Fact& fact) const;
    /// Whether it tells of a crash that the dead node's log has yet to come to.
    [[nodiscard]] bool is_premature(const Fact& fact) const;

    void on(const Fact& fact, const Stamp& stamp);
    void on_end(NodeId node, const Stamp& stamp);
    void on_gap(Gap gap, const Fact& receipt);

    [[nodiscard]] const Process& operator[](NodeId node) const { return all_.at(index_of(node)); }
    Process& operator[](NodeId node) { return all_.at(index_of(node)); }

private:
    const Logs* logs_;
    std::vector<Process> all_;
};

}  // namespace ghostsim::check
