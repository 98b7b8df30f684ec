#pragma once

#include <cstdint>
#include <vector>

#include <ghostsim/sim/table_allocator.hpp>
#include <ghostsim/sim/time.hpp>

namespace ghostsim::sim {

/// What the network remembers of each stream that has carried a packet: a link, or at link level
/// one channel on a link. Unlike a library's hash map, it can prefetch.
class StreamTable {
public:
    struct Entry {
        std::uint64_t key = 0;
        /// 0 while the entry is free.
        std::uint64_t packet_count = 0;
        Time last_due{};
    };

    /// Counts one more packet. The reference is good until the next call.
    Entry& count_packet(std::uint64_t key) {
        if (4 * size_ >= 3 * capacity_) [[unlikely]] {
            grow();
        }
        Entry& entry = place_for(key);
        entry.key = key;
        size_ += entry.packet_count++ == 0 ? 1 : 0;
        return entry;
    }

    [[nodiscard]] bool outgrows_cache() const { return size_ > cached_size_max; }

    /// Unless it is inlined, g++ takes a prefetch for a call without effect.
    [[gnu::always_inline]] void prefetch(std::uint64_t key) const {
        const std::size_t home = home_of(key);
        __builtin_prefetch(&entries_[home]);
        __builtin_prefetch(&entries_[(home + 2) & (capacity_ - 1)]);
    }

private:
    static constexpr std::size_t cached_size_max = 512;

    using Entries = std::vector<Entry, TableAllocator<Entry>>;

    [[nodiscard]] std::size_t home_of(std::uint64_t key) const {
        return (key * 0x9e3779b97f4a7c15U) >> shift_;
    }

    Entry& place_for(std::uint64_t key) {
        std::size_t index = home_of(key);
        while (entries_[index].key != key && entries_[index].packet_count != 0) {
            index = (index + 1) & (capacity_ - 1);
        }
        return entries_[index];
    }

    void grow();

    Entries entries_;
    /// A power of two.
    std::size_t capacity_ = 0;
    unsigned shift_ = 0;
    std::size_t size_ = 0;
};

}  // namespace ghostsim::sim
