#pragma once

#include <chrono>
#include <cstdint>

#include <ghostsim/scenarios/scenario.hpp>
#include <ghostsim/scenarios/stats.hpp>

// These tell a run that will never end from one that is merely long.

namespace ghostsim::scenarios {

/// For a world that should come to rest. Each resend joins a forwarding loop, so two minutes of one
/// would cost millions of messages.
class LoopWatch {
public:
    explicit LoopWatch(Time start) : last_arrival_(start) {}

    /// Whether forwarding is in full swing long after any real last arrived anywhere.
    bool sees_endless_loop(const Stats& stats, Time now);

private:
    Time last_arrival_;
    std::uint64_t arrivals_ = 0;
    std::uint64_t timely_forwards_ = 0;
};

inline constexpr Duration loop_window = std::chrono::seconds(60);

/// For a world under faults, where some forwarding may go on for good: whether the counts at both
/// ends of a `loop_window` show more than its entities can have caused, and no arrival.
bool has_circled(const Stats& before, const Stats& after, const WorldSpec& world);

/// Sees work that multiplies, or that takes no time and so would never reach a deadline.
class StormWatch {
public:
    static constexpr std::uint64_t events_in_run_max = 1'000'000'000;

    StormWatch(const Scenario& scenario, const WorldSpec& world,
               std::uint64_t events_max = events_in_run_max);

    void count_fact() { ++load_; }
    /// Throws InputError if the run has had too many.
    void count_event(Time now) {
        ++events_;
        if (++load_ >= next_look_) [[unlikely]] {
            look(now);
        }
    }

    [[nodiscard]] bool sees_storm() const { return sees_storm_; }
    /// Gives the world another chance.
    void forget_storm();

private:
    void look(Time now);

    std::uint64_t events_max_;
    /// Load is events and facts.
    std::uint64_t load_in_second_max_;
    std::uint64_t events_ = 0;
    std::uint64_t load_ = 0;
    std::uint64_t next_look_ = 0;
    Time second_start_{};
    bool sees_storm_ = false;
};

}  // namespace ghostsim::scenarios
