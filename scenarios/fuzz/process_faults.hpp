#pragma once

#include <vector>

#include <ghostsim/scenarios/fuzz/courier.hpp>
#include <ghostsim/scenarios/fuzz/fault_kinds.hpp>
#include <ghostsim/scenarios/fuzz/random_actions.hpp>

namespace ghostsim::scenarios {

/// Crashes, restarts, pauses, slows, isolates and retires processes.
class ProcessFaults {
public:
    ProcessFaults(Draft& draft, FaultKinds kinds);

    void offer_moves(Mix& mix);

    /// Adds the step that ends a pause, an isolation or a slow spell, if one is due.
    void end_if_due();

    /// Adds the manager's crash and restart, if the last turn brought the world to rest for that.
    bool restart_manager_if_rested();
    void on_refusal() { is_resting_for_manager_ = false; }

private:
    struct Ending {
        Duration due{};
        Step step;
    };

    /// Often a process that a move in progress depends on.
    NodeId victim();
    NodeId base_victim();
    /// Whether another of its kind would be left.
    [[nodiscard]] bool can_spare(NodeId node) const;
    /// Around the timeout, on either side of it.
    Duration outage();
    void end_after(Duration duration, Step step);

    void crash(NodeId node);
    void crash_in_move();
    void crash_unheard();
    void restart();
    void rest_for_manager();
    void pause();
    void isolate();
    void mute();
    void slow();
    void drift();
    void retire();
    void retire_in_move();
    void disturb_hand_over();
    void occupy_base(EntityId entity);
    void strike_busy_base();

    Draft* draft_;
    Dice* dice_;
    RandomActions actions_;
    FaultKinds kinds_;
    Duration timeout_;
    std::vector<NodeId> base_apps_;
    /// Of the faults, when there are several BaseApps.
    std::uint32_t base_percent_;
    Duration base_apps_settled_{};
    std::vector<Ending> endings_;
    bool is_resting_for_manager_ = false;
};

}  // namespace ghostsim::scenarios
