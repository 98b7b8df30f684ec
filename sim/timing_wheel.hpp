#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

#include <ghostsim/sim/appointment.hpp>

namespace ghostsim::sim {

/// The appointments of the near future, in a ring of buckets of one tick each. A bucket is sorted
/// only when its turn comes.
class TimingWheel {
public:
    struct Shape {
        /// A power of two from 64 on, or 0 for a wheel that takes nothing.
        std::size_t bucket_count = 0;
        /// A tick is two to this power microseconds.
        unsigned tick_bits = 0;
    };

    /// Empties it, and keeps its memory.
    void reset(Shape shape, Time now);

    /// False if it is due in the current tick, or more than one turn ahead.
    [[gnu::always_inline]] bool add(const Appointment& appointment) {
        const std::uint64_t tick = tick_of(appointment.due);
        if (tick - next_tick_ >= shape_.bucket_count) {
            return false;
        }
        if (first_free_ == none) {
            add_free_entry();
        }
        const std::size_t bucket = tick & (shape_.bucket_count - 1);
        const std::uint32_t index = first_free_;
        Entry& entry = entries_[index];
        first_free_ = entry.next;
        entry.appointment = appointment;
        entry.next = heads_[bucket];
        heads_[bucket] = index;
        occupied_[bucket / word_bits] |= std::uint64_t{1} << (bucket % word_bits);
        ++size_;
        return true;
    }

    /// The earliest appointment. May be null if that is due after `limit`.
    const Appointment* first(Time limit) {
        if (current_ == none && (size_ == 0 || !turn(tick_of(limit)))) {
            return nullptr;
        }
        return &entries_[current_].appointment;
    }

    /// Removes what `first` gave.
    void pop() {
        const std::uint32_t index = current_;
        current_ = entries_[index].next;
        entries_[index].next = first_free_;
        first_free_ = index;
        --size_;
    }

    /// One from the next occupied bucket if that is close, or null. Fetches the one after it.
    [[nodiscard]] const Appointment* upcoming() const {
        if (size_ == 0) {
            return nullptr;
        }
        const std::size_t bucket = next_tick_ & (shape_.bucket_count - 1);
        const std::uint64_t ahead = occupied_[bucket / word_bits] >> (bucket % word_bits);
        const auto first_in = [&](std::uint64_t bits) {
            return &entries_[heads_[bucket + std::countr_zero(bits)]].appointment;
        };
        if (const std::uint64_t further = ahead & (ahead - 1); further != 0) {
            __builtin_prefetch(first_in(further));
        }
        return ahead == 0 ? nullptr : first_in(ahead);
    }

    /// Keeps up with a clock that something else has moved. Nothing may be due before `now`.
    void follow(Time now) { next_tick_ = std::max(next_tick_, tick_of(now)); }

    /// In no order.
    void append_to(std::vector<Appointment>& appointments) const;

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] Shape shape() const { return shape_; }

private:
    static constexpr std::uint32_t none = UINT32_MAX;
    static constexpr std::size_t word_bits = 64;

    struct Entry {
        Appointment appointment;
        std::uint32_t next = none;
    };

    [[nodiscard]] std::uint64_t tick_of(Time time) const {
        return static_cast<std::uint64_t>(time.count()) >> shape_.tick_bits;
    }

    /// Makes the next occupied bucket the current one, unless it comes after `last_tick`.
    bool turn(std::uint64_t last_tick) {
        const std::size_t mask = shape_.bucket_count - 1;
        std::uint64_t tick = next_tick_;
        std::uint64_t ahead = occupied_[(tick & mask) / word_bits] >> (tick % word_bits);
        while (ahead == 0) {
            tick = (tick | (word_bits - 1)) + 1;
            if (tick > last_tick) {
                return false;
            }
            ahead = occupied_[(tick & mask) / word_bits];
        }
        tick += std::countr_zero(ahead);
        if (tick > last_tick) {
            return false;
        }
        const std::size_t bucket = tick & mask;
        next_tick_ = tick + 1;
        current_ = heads_[bucket];
        heads_[bucket] = none;
        occupied_[bucket / word_bits] &= ~(std::uint64_t{1} << (bucket % word_bits));
        if (entries_[current_].next != none) {
            sort_current();
        }
        return true;
    }

    void sort_current();
    void add_free_entry();

    Shape shape_;
    /// The earliest that the ring holds.
    std::uint64_t next_tick_ = 0;
    std::size_t size_ = 0;
    /// Linked into lists: one for each bucket, the current one, and the free ones.
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> heads_;
    std::uint32_t current_ = none;
    std::uint32_t first_free_ = none;
    /// A bit for each bucket.
    std::vector<std::uint64_t> occupied_;
    /// Kept for its capacity.
    std::vector<Entry> sorted_;
};

}  // namespace ghostsim::sim
