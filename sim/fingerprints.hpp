#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <vector>

#include <boost/unordered/unordered_flat_set.hpp>

namespace ghostsim::sim {

/// The hashes of the states seen so far, shared by threads.
class Fingerprints {
public:
    /// False if it was there.
    bool insert(std::uint64_t fingerprint) {
        Shard& shard = shards_[fingerprint % shard_count];
        const std::scoped_lock lock(shard.mutex);
        const std::size_t buckets = shard.set.bucket_count();
        const bool is_new = shard.set.insert(fingerprint).second;
        if (shard.set.bucket_count() != buckets) {
            bytes_ += (shard.set.bucket_count() - buckets) * bucket_bytes;
        }
        return is_new;
    }

    [[nodiscard]] std::uint64_t bytes() const { return bytes_; }

private:
    /// So many that threads seldom meet, and that growth never needs much memory at once.
    static constexpr std::size_t shard_count = 256;
    static constexpr std::size_t bucket_bytes = sizeof(std::uint64_t) + 1;

    struct alignas(64) Shard {
        std::mutex mutex;
        boost::unordered_flat_set<std::uint64_t> set;
    };

    std::vector<Shard> shards_ = std::vector<Shard>(shard_count);
    std::atomic<std::uint64_t> bytes_ = 0;
};

}  // namespace ghostsim::sim
