#pragma once

#include <algorithm>
#include <cstdint>

#include <ghostsim/scenarios/campaign/samples.hpp>

namespace ghostsim::scenarios {

/// One of the parts into which a campaign is split. See docs/campaigns.md.
struct Shard {
    static constexpr std::uint64_t count_max = 100'000;

    /// From 1 to `count`.
    std::uint64_t index = 1;
    std::uint64_t count = 1;
    /// In a campaign that is split, a run learns only from its own block of so many runs, so that
    /// no shard has to wait for another.
    std::uint64_t block_runs = 25'000;

    /// It has the runs from this number up to `end_among`, which is where the next shard begins.
    [[nodiscard]] std::uint64_t begin_among(std::uint64_t runs) const {
        return (runs / count * (index - 1)) + std::min(index - 1, runs % count);
    }
    [[nodiscard]] std::uint64_t end_among(std::uint64_t runs) const {
        return Shard{index + 1, count}.begin_among(runs);
    }

    /// Where the number of runs is open, the shards take whole blocks in turn.
    [[nodiscard]] std::uint64_t endless_run(std::uint64_t turn) const {
        return (((turn / block_runs * count) + index - 1) * block_runs) + (turn % block_runs);
    }
};

/// What `merge` needs of a shard, besides its counts.
struct ShardRecord {
    Shard shard;
    /// A hash of all that decides the runs. The shards of one campaign agree on it.
    std::uint64_t campaign = 0;
    bool stops_at_first = false;
    Samples samples;
};

}  // namespace ghostsim::scenarios
