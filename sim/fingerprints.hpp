#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <vector>

#include <ghostsim/sim/table_allocator.hpp>

namespace ghostsim::sim {

/// The hashes of the states seen so far. Threads insert without a lock, and one that finds a hash
/// writes nothing. It does not grow by itself.
class Fingerprints {
public:
    /// False if it was there. There must be room.
    bool insert(std::uint64_t fingerprint) {
        fingerprint = std::max(fingerprint, free + 1);
        for (std::size_t index = home_of(fingerprint);; index = (index + 1) & (cells_.size() - 1)) {
            std::uint64_t found = cells_[index].load(std::memory_order_relaxed);
            if (found == free && cells_[index].compare_exchange_strong(found, fingerprint,
                                                                       std::memory_order_relaxed)) {
                return true;
            }
            if (found == fingerprint) {
                return false;
            }
        }
    }

    [[gnu::always_inline]] void prefetch(std::uint64_t fingerprint) const {
        __builtin_prefetch(&cells_[home_of(fingerprint)]);
    }

    [[nodiscard]] bool has_room_for(std::uint64_t total) const {
        return 4 * total <= 3 * cells_.size();
    }
    /// Doubles the room. No other thread may use it meanwhile.
    void grow();

    [[nodiscard]] std::uint64_t bytes() const { return cells_.size() * sizeof(Cell); }
    [[nodiscard]] std::uint64_t bytes_while_growing() const { return 3 * bytes(); }

private:
    using Cell = std::atomic<std::uint64_t>;
    using Cells = std::vector<Cell, TableAllocator<Cell>>;

    static constexpr std::uint64_t free = 0;
    static constexpr unsigned first_index_bits = 10;

    /// By the upper bits, so that growing reads and writes in order.
    [[nodiscard]] std::size_t home_of(std::uint64_t fingerprint) const {
        return fingerprint >> shift_;
    }

    Cells cells_ = Cells(std::size_t{1} << first_index_bits);
    unsigned shift_ = 64 - first_index_bits;
};

}  // namespace ghostsim::sim
