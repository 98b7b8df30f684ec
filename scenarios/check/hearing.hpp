#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include <ghostsim/properties/judge.hpp>
#include <ghostsim/scenarios/check/roll.hpp>
#include <ghostsim/scenarios/check/tenures.hpp>

namespace ghostsim::check {

/// What all hearings of one run's logs share.
struct Brief {
    const Logs* logs = nullptr;
    Timing timing;
    const Clocks* clocks = nullptr;
    std::span<const Waiver> waivers;
};

/// What the checkers object to in one order of the facts.
struct Charge {
    Finding finding;
    /// The `index` of the record at which they do.
    std::uint64_t index = 0;
    /// The nodes whose facts may bear on it.
    std::vector<NodeId> nodes;
};

/// Lays the logs before the checkers, in one order.
class Hearing final : private Audience {
public:
    /// Each is called as things come to light, and may be left out.
    struct Listeners {
        /// What holds in this order.
        std::function<void(Charge)> on_charge;
        /// What holds in any.
        std::function<void(Finding)> on_finding;
        std::function<void(const Fact&, const Stamp&, const Names&)> on_fact;
    };

    Hearing(const Brief& brief, Listeners listeners);
    Hearing(const Hearing&) = delete;
    Hearing& operator=(const Hearing&) = delete;

    void run(NodeId laggard = no_node);

    /// Afterwards: the processes as the logs leave them.
    [[nodiscard]] const Processes& processes() const { return processes_; }
    /// Whether some real was there before the logs began.
    [[nodiscard]] bool begins_in_mid_life() const { return begins_in_mid_life_; }

private:
    void on(const Record& record, const Stamp& stamp) override;
    [[nodiscard]] bool is_premature(std::span<const Record> step) const override;
    void on_gap(Gap gap, const Record& receipt) override;

    void drop_foreign_times(Fact& fact) const;
    void judge(const Fact& fact, const Record& record, const Stamp& stamp);
    void charge(Violation violation, bool is_lapse, const Record& record, const Stamp& stamp) const;
    [[nodiscard]] bool is_unknowable(const Violation& violation, const Fact& fact) const;
    [[nodiscard]] std::string doubt_about(const Violation& violation, const Fact& fact) const;
    [[nodiscard]] std::vector<NodeId> nodes_bearing_on(const Violation& violation) const;

    Brief brief_;
    Listeners listeners_;
    Roll roll_;
    Processes processes_;
    Tenures tenures_;
    properties::Judge judge_;
    /// Those whose `cell.add` the logs have.
    std::set<std::pair<NodeId, SpaceId>> known_cells_;
    bool begins_in_mid_life_ = false;
    bool has_concluded_ = false;
};

}  // namespace ghostsim::check
