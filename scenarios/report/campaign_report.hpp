#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/campaign.hpp>
#include <ghostsim/scenarios/report/reproducer.hpp>
#include <ghostsim/scenarios/report/summary.hpp>
#include <ghostsim/scenarios/report/verdict.hpp>

namespace ghostsim::report {

/// A finished campaign, with all that a report needs.
struct CampaignReport {
    scenarios::CampaignResult result;
    bool was_interrupted = false;
    /// Those that `merge` was not given.
    std::vector<std::uint64_t> missing_shards;
    /// Whether a probe that was never reached fails the campaign.
    bool requires_probes = false;
    /// Where each of the result's failures was saved.
    std::vector<Reproducer> reproducers;

    /// A campaign that was cut short proves nothing by finding nothing.
    [[nodiscard]] Verdict verdict() const;
    /// Reals that arrived somewhere, by offload or by teleport.
    [[nodiscard]] std::uint64_t migrations() const;
    [[nodiscard]] std::vector<std::string_view> unreached_probes() const;
};

/// Writes each failure's scenario and drawings into the folder. Throws InputError.
std::vector<Reproducer> save_reproducers(const scenarios::CampaignResult& result,
                                         const std::filesystem::path& folder);

/// Without a line end.
std::string progress_text(const scenarios::CampaignProgress& progress);

/// The figures that depend on the machine.
std::string speed_text(const scenarios::CampaignResult& result);

/// `program` is what the user types to start ghostsim.
std::string campaign_text(const CampaignReport& report, std::string_view program);
Summary summary_of(const CampaignReport& report);

}  // namespace ghostsim::report
