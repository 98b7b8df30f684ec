#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include <ghostsim/sim/agenda.hpp>
#include <ghostsim/sim/strategy.hpp>

namespace ghostsim::sim {

/// The clock and the queue of what is due, with ties broken by the strategy.
class Scheduler {
public:
    explicit Scheduler(std::shared_ptr<const Strategy> strategy) {
        set_strategy(std::move(strategy));
    }

    [[nodiscard]] Time now() const { return agenda_.now(); }
    [[nodiscard]] const Strategy& strategy() const { return *strategy_; }
    void set_strategy(std::shared_ptr<const Strategy> strategy) {
        strategy_ = std::move(strategy);
        keeps_to_quality_ = strategy_->keeps_to_quality();
    }
    [[nodiscard]] bool keeps_to_quality() const { return keeps_to_quality_; }
    Serial next_serial() { return ++serial_; }

    /// Appointments of one source that fall due together keep the order of their serials.
    [[gnu::always_inline]] void schedule(Time due, std::uint64_t source, Serial serial,
                                         Appointment::Kind kind, std::uint32_t subject) {
        const std::uint64_t rank = strategy_->rank_of(source, due);
        agenda_.add({due, rank << Appointment::serial_bits | serial, subject, kind});
    }

    /// Moves the clock to the next appointment, or to `limit` if there is none until then.
    [[gnu::always_inline]] std::optional<Appointment> advance(Time limit) {
        return agenda_.advance(limit);
    }

    /// A guess at a later one, for prefetching. May be null.
    [[nodiscard]] const Appointment* upcoming() const { return agenda_.upcoming(); }

private:
    std::shared_ptr<const Strategy> strategy_;
    bool keeps_to_quality_ = false;
    Agenda agenda_;
    Serial serial_ = 0;
};

}  // namespace ghostsim::sim
