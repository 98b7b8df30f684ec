#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <ghostsim/scenarios/campaign.hpp>

namespace ghostsim::scenarios {

struct MergedCampaign {
    CampaignResult result;
    bool was_interrupted = false;
    /// Ascending.
    std::vector<std::uint64_t> missing_shards;
};

/// Joins what `fuzz --shard --json` printed, and works out the failures anew from all the shards'
/// samples. Throws InputError unless the files are different shards of one campaign.
MergedCampaign merge_shards(std::span<const std::string> files, unsigned jobs,
                            const std::function<bool(const CampaignProgress&)>& on_progress);

}  // namespace ghostsim::scenarios
