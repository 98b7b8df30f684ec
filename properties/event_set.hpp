#pragma once

#include <cstdint>
#include <initializer_list>
#include <tuple>

#include <ghostsim/model/fact.hpp>

namespace ghostsim::properties {

class EventSet {
public:
    constexpr EventSet() = default;
    constexpr EventSet(std::initializer_list<Event> events) {
        for (const Event event : events) {
            insert(event);
        }
    }

    constexpr void insert(Event event) { bits_ |= bit_of(event); }
    [[nodiscard]] constexpr bool contains(Event event) const {
        return (bits_ & bit_of(event)) != 0;
    }
    [[nodiscard]] constexpr bool intersects(EventSet other) const {
        return (bits_ & other.bits_) != 0;
    }

    template <class Self>
    static auto fields(Self& self) {
        return std::tie(self.bits_);
    }

private:
    static_assert(event_count <= 128);
    static constexpr __uint128_t bit_of(Event event) { return __uint128_t{1} << index_of(event); }

    __uint128_t bits_ = 0;
};

}  // namespace ghostsim::properties
