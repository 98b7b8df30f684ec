#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <ghostsim/sim/strategy.hpp>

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

/// The clock and the queue of what is due.
class Scheduler {
public:
    explicit Scheduler(std::shared_ptr<const Strategy> strategy) : strategy_(std::move(strategy)) {}

    [[nodiscard]] Time now() const { return now_; }
    [[nodiscard]] const Strategy& strategy() const { return *strategy_; }
    void set_strategy(std::shared_ptr<const Strategy> strategy) { strategy_ = std::move(strategy); }
    Serial next_serial() { return ++serial_; }

    /// Appointments of one source that fall due together keep the order of their serials.
    void schedule(Time due, std::uint64_t source, Serial serial, Appointment::Kind kind,
                  std::uint32_t subject) {
        const std::uint64_t rank = strategy_->rank_of(source, due);
        heap_.push_back({due, rank << Appointment::serial_bits | serial, subject, kind});
        std::ranges::push_heap(heap_, Later{});
    }

    /// Moves the clock to the next appointment, or to `limit` if there is none until then.
    std::optional<Appointment> advance(Time limit) {
        if (heap_.empty() || heap_.front().due > limit) {
            now_ = std::max(now_, limit);
            return std::nullopt;
        }
        std::ranges::pop_heap(heap_, Later{});
        const Appointment next = heap_.back();
        heap_.pop_back();
        now_ = next.due;
        return next;
    }

private:
    struct Later {
        bool operator()(const Appointment& left, const Appointment& right) const {
            return key_of(left) > key_of(right);
        }
        /// One wide comparison needs no branch, and the outcome here is hard to predict.
        static __uint128_t key_of(const Appointment& appointment) {
            return static_cast<__uint128_t>(appointment.due.count()) << 64U | appointment.order;
        }
    };

    std::shared_ptr<const Strategy> strategy_;
    std::vector<Appointment> heap_;
    Time now_{};
    Serial serial_ = 0;
};

}  // namespace ghostsim::sim
