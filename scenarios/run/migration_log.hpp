#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/scenarios/migrations.hpp>
#include <ghostsim/scenarios/run/call_log.hpp>

namespace ghostsim::scenarios {

/// Works out the migrations of any protocol, as the facts from the first step on go by.
class MigrationLog {
public:
    explicit MigrationLog(Time start) : start_(start) {}

    void on(const Fact& fact);
    /// The run is over, so the attempts that are still open have failed.
    void close(Time now);
    [[nodiscard]] Migrations migrations() const;

private:
    enum class Ending : std::uint8_t { success, soft_rollback, hard_rollback, never };

    struct Attempt {
        std::uint64_t id = 0;
        NodeId source = no_node;
        Time began{};
        std::optional<Time> frozen;
        std::optional<Time> snapshot_sent;
    };
    struct Traveller {
        /// Oldest first.
        std::vector<Attempt> open;
        /// The attempts that a restore has ended, so that its `migration.end` is no second
        /// rollback.
        std::vector<std::uint64_t> undone;

        /// The newest of that node, or else the newest. Null if there is none.
        Attempt* attempt_on(NodeId node);
    };
    /// The attempts of one source that ended within the same 60 s.
    struct Window {
        std::uint64_t ended = 0;
        std::uint64_t failures = 0;
        std::uint64_t soft_rollbacks = 0;
        Distribution duration_ms;
    };

    Attempt& open_attempt(const Fact& fact);
    void on_lose(const Fact& fact);
    void on_snapshot(const Fact& fact);
    void on_gain(const Fact& fact);
    void on_end(const Fact& fact);
    void on_hard_end(const Fact& fact);
    void on_preload(const Fact& fact);
    void end_all(Traveller& traveller, Ending ending, Time now);
    void end(const Attempt& attempt, Ending ending, Time now);

    Time start_;
    /// The protocol emits `migration.begin`. Otherwise the real's moves are the attempts.
    bool is_announced_ = false;
    std::set<NodeId> fenced_;
    std::map<EntityId, Traveller> travellers_;
    std::map<std::pair<EntityId, std::uint64_t>, Time> preloads_;
    std::map<std::pair<NodeId, std::int64_t>, Window> windows_;
    CallLog calls_;
    Migrations totals_;
};

}  // namespace ghostsim::scenarios
