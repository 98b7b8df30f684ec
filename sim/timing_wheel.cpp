#include <algorithm>
#include <utility>

#include <ghostsim/sim/timing_wheel.hpp>

namespace ghostsim::sim {

void TimingWheel::reset(Shape shape, Time now) {
    shape_ = shape;
    next_tick_ = tick_of(now);
    size_ = 0;
    entries_.clear();
    heads_.assign(shape.bucket_count, none);
    current_ = first_free_ = none;
    occupied_.assign(shape.bucket_count / word_bits, 0);
}

void TimingWheel::append_to(std::vector<Appointment>& appointments) const {
    const auto append_list = [&](std::uint32_t index) {
        for (; index != none; index = entries_[index].next) {
            appointments.push_back(entries_[index].appointment);
        }
    };
    append_list(current_);
    for (std::size_t word = 0; word < occupied_.size(); ++word) {
        for (std::uint64_t bits = occupied_[word]; bits != 0; bits &= bits - 1) {
            append_list(heads_[(word * word_bits) + std::countr_zero(bits)]);
        }
    }
}

void TimingWheel::sort_current() {
    // Nearly every bucket is short, and is best sorted by insertion.
    constexpr int insertions_max = 8;
    std::uint32_t unsorted = std::exchange(entries_[current_].next, none);
    for (int count = 0; unsorted != none && count < insertions_max; ++count) {
        Entry& entry = entries_[unsorted];
        std::uint32_t* place = &current_;
        while (*place != none && IsLater{}(entry.appointment, entries_[*place].appointment)) {
            place = &entries_[*place].next;
        }
        const std::uint32_t rest = std::exchange(entry.next, *place);
        *place = std::exchange(unsorted, rest);
    }
    if (unsorted == none) {
        return;
    }

    // Here `next` is an entry's own index.
    sorted_.clear();
    for (const std::uint32_t head : {current_, unsorted}) {
        for (std::uint32_t index = head; index != none; index = entries_[index].next) {
            sorted_.push_back({entries_[index].appointment, index});
        }
    }
    std::ranges::sort(sorted_, IsLater{}, &Entry::appointment);
    current_ = none;
    for (const Entry& entry : sorted_) {
        entries_[entry.next].next = std::exchange(current_, entry.next);
    }
}

void TimingWheel::add_free_entry() {
    first_free_ = static_cast<std::uint32_t>(entries_.size());
    entries_.emplace_back();
}

}  // namespace ghostsim::sim
