#include <algorithm>
#include <bit>
#include <utility>

#include <ghostsim/sim/stream_table.hpp>

namespace ghostsim::sim {

void StreamTable::grow() {
    const std::size_t capacity = std::max<std::size_t>(16, 2 * capacity_);
    const Entries old = std::exchange(entries_, Entries(capacity));
    capacity_ = capacity;
    shift_ = std::countl_zero(std::uint64_t{capacity - 1});
    for (const Entry& entry : old) {
        if (entry.packet_count != 0) {
            place_for(entry.key) = entry;
        }
    }
}

}  // namespace ghostsim::sim
