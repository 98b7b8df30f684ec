#include <algorithm>
#include <charconv>
#include <chrono>
#include <map>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/campaign/merge.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/file_parts.hpp>
#include <ghostsim/scenarios/format/quantities.hpp>
#include <ghostsim/scenarios/protocols.hpp>

// Reads what report::campaign_json writes for a shard.

namespace ghostsim::scenarios {
namespace {

using format::Json;
using format::read_unsigned;

std::uint64_t read_digest(const Json& json) {
    const std::string& text = json.text();
    std::uint64_t digest = 0;
    const char* const last = text.data() + text.size();
    if (const auto [end, error] = std::from_chars(text.data(), last, digest, 16);
        error != std::errc{} || end != last) {
        json.fail_type("16 hexadecimal digits");
    }
    return digest;
}

Stats read_stats(const Json& counts, const Json& probes, const Protocol& protocol) {
    Stats stats;
    for (const MetricInfo& metric : all_metrics()) {
        stats.*metric.value = read_unsigned(counts.at(metric.name));
    }
    for (const Json* hits : format::read_tuple(probes, protocol.probes.size(),
                                               "a count for each probe of this version")) {
        stats.probes.push_back(read_unsigned(*hits));
    }
    return stats;
}

class Merger {
public:
    void add(const std::string& file) {
        const format::Document document(format::read_file(file), file, "the result of a shard");
        const Json& root = document.root();
        const Json* shard = root.find("shard");
        if (shard == nullptr) {
            throw InputError(
                fmt::format("{}: this is not what `fuzz --shard K/N --json` prints", file));
        }
        if (files_.empty()) {
            begin(root, *shard);
        }
        admit(*shard, file);

        CampaignResult& result = merged_.result;
        const Json& counts = root.at("stats");
        result.runs += read_unsigned(counts.at("runs"));
        result.failed_runs += read_unsigned(counts.at("failed_runs"));
        result.known_runs += read_unsigned(counts.at("known_runs"));
        result.digest += read_digest(root.at("digest"));
        result.stats.add(read_stats(counts, shard->at("probes"), *result.protocol));
        merged_.was_interrupted |= format::read_flag(shard->at("interrupted"));
        for (const Json* symptom : shard->at("symptoms").members()) {
            add_samples(*symptom, file);
        }
    }

    MergedCampaign finish(unsigned jobs,
                          const std::function<bool(const CampaignProgress&)>& on_progress) && {
        for (std::uint64_t index = 1; index <= record_.shard.count; ++index) {
            if (!files_.contains(index)) {
                merged_.missing_shards.push_back(index);
            }
        }
        CampaignResult& result = merged_.result;
        const auto start = std::chrono::steady_clock::now();
        const auto go_on = [&](std::size_t shrunk, std::size_t total) {
            return !on_progress ||
                   on_progress({result.runs, result.failed_runs, 0,
                                std::chrono::steady_clock::now() - start, shrunk, total});
        };
        result.failures =
            triage(record_.samples, {result.seed, jobs, record_.stops_at_first, go_on});
        return std::move(merged_);
    }

private:
    void begin(const Json& root, const Json& shard) {
        CampaignResult& result = merged_.result;
        const auto protocols = all_protocols();
        result.protocol = protocols[format::read_choice(
            shard.at("protocol"), "protocol", format::names_of(protocols, &Protocol::name))];
        result.seed = read_unsigned(root.at("seed"));
        result.strategy = id_at<SearchStrategy>(
            format::read_choice(root.at("strategy"), "strategy", strategy_names));
        format::read_known(shard.at("known"), *result.protocol, result.known);
        record_.shard.count = read_unsigned(shard.at("count"), 1, Shard::count_max);
        record_.campaign = read_digest(shard.at("campaign"));
        record_.stops_at_first = format::read_flag(shard.at("stop_at_first"));
    }

    void admit(const Json& shard, const std::string& file) {
        const std::uint64_t count = read_unsigned(shard.at("count"));
        if (read_digest(shard.at("campaign")) != record_.campaign || count != record_.shard.count) {
            throw InputError(fmt::format(
                "{} and {} are shards of different campaigns; all must have the same seed, "
                "flags, files and version of ghostsim, and differ only in the K of --shard K/N",
                files_.begin()->second, file));
        }
        const auto [earlier, is_new] =
            files_.try_emplace(read_unsigned(shard.at("index"), 1, count), file);
        if (!is_new) {
            throw InputError(fmt::format("{} and {} are both shard {}/{}", earlier->second, file,
                                         earlier->first, count));
        }
    }

    void add_samples(const Json& symptom, const std::string& file) {
        Samples::Symptom seen{.run_count = read_unsigned(symptom.at("runs"))};
        for (const Json* sample : symptom.at("samples").items()) {
            const std::uint64_t number = read_unsigned(sample->at("run"));
            Scenario scenario = parse_scenario(sample->at("scenario").text(),
                                               fmt::format("{}, run {}", file, number));
            if (run(scenario, {.purpose = Purpose::search}).symptom != symptom.key) {
                sample->fail(fmt::format(
                    "run {} does not fail here as it did there; merge with the same build of "
                    "ghostsim that ran the shards",
                    number));
            }
            seen.samples.push_back(
                {{read_unsigned(sample->at("length")), number}, number, std::move(scenario)});
        }
        record_.samples.join(symptom.key, std::move(seen));
    }

    MergedCampaign merged_;
    ShardRecord record_;
    /// By their shards' indexes.
    std::map<std::uint64_t, std::string> files_;
};

}  // namespace

MergedCampaign merge_shards(std::span<const std::string> files, unsigned jobs,
                            const std::function<bool(const CampaignProgress&)>& on_progress) {
    Merger merger;
    for (const std::string& file : files) {
        merger.add(file);
    }
    return std::move(merger).finish(jobs, on_progress);
}

}  // namespace ghostsim::scenarios
