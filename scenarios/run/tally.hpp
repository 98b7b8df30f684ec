#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include <ghostsim/model/fact.hpp>
#include <ghostsim/model/violation.hpp>
#include <ghostsim/scenarios/stats.hpp>
#include <ghostsim/sim/hash.hpp>

namespace ghostsim::scenarios {

/// Sums up a run's facts.
class Tally {
public:
    void on(const Fact& fact);

    /// The counts that follow from facts; the others are 0.
    [[nodiscard]] const Stats& stats() const { return stats_; }
    [[nodiscard]] std::uint64_t digest() const { return digest_.value(); }

    /// See Outcome::symptom.
    [[nodiscard]] std::string symptom_of(const Violation& violation) const;

private:
    struct History {
        std::string_view last_move;
        std::string_view move_before_drop;
    };

    void count(const Fact& fact);
    History& history_of(EntityId entity);

    Stats stats_;
    sim::Digest digest_;
    boost::unordered_flat_map<std::uint64_t, Time> calls_under_way_;
    std::string_view failed_rule_;
    /// By EntityId.
    std::vector<History> histories_;
};

}  // namespace ghostsim::scenarios
