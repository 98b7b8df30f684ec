#include <algorithm>
#include <bit>

#include <ghostsim/sim/agenda.hpp>

namespace ghostsim::sim {
namespace {

/// With fewer, a heap is as fast.
constexpr std::size_t wheel_appointments_min = 8;

/// A tick is a fraction of the mean gap between events, so that few buckets hold two.
constexpr std::uint64_t ticks_per_gap = 4;

/// No more than one wait in so many can outlast a turn.
constexpr std::uint64_t mean_waits_per_turn = 4;

constexpr std::size_t bucket_count_min = 64;
/// More would no longer be found in the cache.
constexpr std::size_t bucket_count_max = std::size_t{1} << 20U;

/// Ticks so much shorter than the gaps make the search for the next bucket slow.
constexpr std::size_t ticks_per_gap_max = 256;

TimingWheel::Shape shape_for(std::size_t waiting, std::size_t taken, Duration elapsed) {
    if (waiting < wheel_appointments_min || taken == 0) {
        return {};
    }
    const auto span = static_cast<std::uint64_t>(elapsed.count());
    const auto tick_bits = static_cast<unsigned>(std::bit_width(span / taken / ticks_per_gap / 2));
    // By Little's law, the mean wait is the mean gap times the number of those that wait.
    const __uint128_t ticks =
        (__uint128_t{span} * waiting * mean_waits_per_turn / taken) >> tick_bits;
    return {std::bit_ceil(static_cast<std::size_t>(
                std::clamp<__uint128_t>(ticks, bucket_count_min, bucket_count_max))),
            tick_bits};
}

/// Within a factor of two, in both respects.
bool is_near(TimingWheel::Shape left, TimingWheel::Shape right) {
    return left.bucket_count <= 2 * right.bucket_count &&
           right.bucket_count <= 2 * left.bucket_count && left.tick_bits <= right.tick_bits + 1 &&
           right.tick_bits <= left.tick_bits + 1;
}

}  // namespace

Agenda& Agenda::operator=(const Agenda& other) {
    if (this == &other) {
        return *this;
    }
    now_ = reviewed_at_ = other.now_;
    taken_count_ = 0;
    review_count_ = review_count_min;
    review_time_ = Time::max();
    wheel_.reset({}, now_);
    heap_.reserve(other.heap_.size() + other.wheel_.size());
    heap_ = other.heap_;
    if (other.wheel_.size() > 0) {
        other.wheel_.append_to(heap_);
        std::ranges::make_heap(heap_, IsLater{});
    }
    return *this;
}

void Agenda::add_to_heap(Appointment appointment) {
    heap_.push_back(appointment);
    std::ranges::push_heap(heap_, IsLater{});
}

Appointment Agenda::take_from_heap() {
    std::ranges::pop_heap(heap_, IsLater{});
    const Appointment next = heap_.back();
    heap_.pop_back();
    now_ = next.due;
    wheel_.follow(now_);
    ++taken_count_;
    return next;
}

void Agenda::review_shape() {
    const std::size_t size = heap_.size() + wheel_.size();
    if (const TimingWheel::Shape shape = shape_for(size, taken_count_, now_ - reviewed_at_);
        !is_near(shape, wheel_.shape())) {
        reshape(shape);
    }
    reviewed_at_ = now_;
    taken_count_ = 0;
    // Reshaping touches every appointment, so as many events must pay for it.
    review_count_ = std::max(review_count_min, 2 * size);
    const __int128_t wait = __int128_t{review_count_} * ticks_per_gap_max
                            << wheel_.shape().tick_bits;
    const bool is_timed = wheel_.shape().bucket_count > 0 && wait < (Time::max() - now_).count();
    review_time_ = is_timed ? now_ + Duration(static_cast<std::int64_t>(wait)) : Time::max();
}

void Agenda::reshape(TimingWheel::Shape shape) {
    wheel_.append_to(heap_);
    wheel_.reset(shape, now_);
    std::erase_if(heap_, [&](const Appointment& appointment) { return wheel_.add(appointment); });
    std::ranges::make_heap(heap_, IsLater{});
}

}  // namespace ghostsim::sim
