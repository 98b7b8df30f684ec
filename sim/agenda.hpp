#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

#include <ghostsim/sim/timing_wheel.hpp>

namespace ghostsim::sim {

/// The clock, and the appointments in order. They wait in a wheel that is shaped to the pace of the
/// run, or else in a heap. A new agenda or a copy has only the heap until it has run for a while,
/// so that it costs no more than its appointments.
class Agenda {
public:
    Agenda() = default;
    Agenda(const Agenda& other) { *this = other; }
    Agenda& operator=(const Agenda& other);
    ~Agenda() = default;

    [[nodiscard]] Time now() const { return now_; }

    [[gnu::always_inline]] void add(const Appointment& appointment) {
        if (!wheel_.add(appointment)) {
            add_to_heap(appointment);
        }
    }

    /// Moves the clock to the next appointment, or to `limit` if there is none until then.
    [[gnu::always_inline]] std::optional<Appointment> advance(Time limit) {
        if (taken_count_ >= review_count_ || now_ > review_time_) [[unlikely]] {
            review_shape();
        }
        const bool heap_has_one = !heap_.empty() && heap_.front().due <= limit;
        const Appointment* first = wheel_.first(heap_has_one ? heap_.front().due : limit);
        if (heap_has_one && (first == nullptr || IsLater{}(*first, heap_.front()))) {
            return take_from_heap();
        }
        if (first == nullptr || first->due > limit) {
            now_ = std::max(now_, limit);
            wheel_.follow(now_);
            return std::nullopt;
        }
        now_ = first->due;
        ++taken_count_;
        wheel_.pop();
        return *first;
    }

    [[nodiscard]] const Appointment* upcoming() const { return wheel_.upcoming(); }

private:
    static constexpr std::size_t review_count_min = 256;

    void add_to_heap(Appointment appointment);
    Appointment take_from_heap();
    void review_shape();
    void reshape(TimingWheel::Shape shape);

    Time now_{};
    TimingWheel wheel_;
    std::vector<Appointment> heap_;

    Time reviewed_at_{};
    /// Since then.
    std::size_t taken_count_ = 0;
    /// The next review comes with whichever of these is reached first.
    std::size_t review_count_ = review_count_min;
    Time review_time_ = Time::max();
};

}  // namespace ghostsim::sim
