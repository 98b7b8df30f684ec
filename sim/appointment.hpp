#pragma once

#include <cstdint>

#include <ghostsim/sim/time.hpp>

namespace ghostsim::sim {

/// Numbers packets and timers in the order in which they were sent or armed.
using Serial = std::uint64_t;

/// A reminder. What it points at may be gone by then, which the serial reveals.
struct Appointment {
    enum class Kind : std::uint8_t { packet, timer, partition_lifts };

    Time due{};
    /// The strategy's rank, above the serial.
    std::uint64_t order = 0;
    /// The packet's slot, or the timer's node.
    std::uint32_t subject = 0;
    Kind kind{};

    static constexpr unsigned serial_bits = 48;
    [[nodiscard]] Serial serial() const { return order & ((Serial{1} << serial_bits) - 1); }
};

struct IsLater {
    bool operator()(const Appointment& left, const Appointment& right) const {
        return key_of(left) > key_of(right);
    }
    /// One wide comparison needs no branch, and the outcome here is hard to predict.
    static __uint128_t key_of(const Appointment& appointment) {
        return static_cast<__uint128_t>(appointment.due.count()) << 64U | appointment.order;
    }
};

}  // namespace ghostsim::sim
