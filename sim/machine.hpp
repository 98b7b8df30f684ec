#pragma once

#include <cstdint>

#include <ghostsim/sim/time.hpp>

namespace ghostsim::sim {

/// How fast one node's machine and its clock run.
class Machine {
public:
    static constexpr std::int64_t whole = 1'000'000;

    /// It gets to each packet and timer this much late.
    Duration lag{};

    /// From now on its clock gains so many millionths, or loses them. It never jumps.
    void drift_by(std::int64_t millionths, Time now) {
        reading_ = clock_at(now);
        read_at_ = now;
        drift_ = millionths;
    }

    [[nodiscard]] Time clock_at(Time now) const {
        return reading_ + ((now - read_at_) * (whole + drift_) / whole);
    }

    /// When its clock will have reached `reading`, at the present rate.
    [[nodiscard]] Time when_clock_reads(Time reading) const {
        return read_at_ +
               (((reading - reading_) * whole + Duration(whole + drift_ - 1)) / (whole + drift_));
    }

private:
    Time reading_{};
    Time read_at_{};
    std::int64_t drift_ = 0;
};

}  // namespace ghostsim::sim
