#include <cstddef>

#include <ghostsim/scenarios/report/campaign_report.hpp>

namespace ghostsim::report {

Verdict CampaignReport::verdict() const {
    if (result.failed_runs > 0) {
        return Verdict::fail;
    }
    if (was_interrupted || !missing_shards.empty() || result.runs == 0) {
        return Verdict::inconclusive;
    }
    return requires_probes && !unreached_probes().empty() ? Verdict::fail : Verdict::pass;
}

std::uint64_t CampaignReport::migrations() const {
    return result.stats.offloads + result.stats.teleports;
}

std::vector<std::string_view> CampaignReport::unreached_probes() const {
    const std::vector<std::uint64_t>& hits = result.stats.probes;
    std::vector<std::string_view> unreached;
    for (std::size_t index = 0; index < result.protocol->probes.size(); ++index) {
        if (index >= hits.size() || hits[index] == 0) {
            unreached.push_back(result.protocol->probes[index]);
        }
    }
    return unreached;
}

std::vector<Reproducer> save_reproducers(const scenarios::CampaignResult& result,
                                         const std::filesystem::path& folder) {
    std::vector<Reproducer> saved;
    saved.reserve(result.failures.size());
    for (const scenarios::Failure& failure : result.failures) {
        saved.push_back(save_reproducer(failure.scenario, failure.violation.property, folder));
    }
    return saved;
}

}  // namespace ghostsim::report
