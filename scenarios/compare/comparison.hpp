#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <ghostsim/scenarios/compare/variants.hpp>
#include <ghostsim/scenarios/distribution.hpp>
#include <ghostsim/scenarios/promises.hpp>
#include <ghostsim/scenarios/runner.hpp>

namespace ghostsim::scenarios {

struct ComparisonOptions {
    VariantChoice choice;
    /// So many in a row, from the scenario's own.
    std::uint64_t seeds = 10;
    unsigned jobs = 1;
    /// Metrics and properties. None picks the usual ones.
    std::vector<std::string> rows;
    /// Called several times a second with the runs done and wanted. False gives up.
    std::function<bool(std::chrono::duration<double>, std::uint64_t, std::uint64_t)> on_progress;
};

/// Something that some of the seeds met.
struct Occurrence {
    std::uint64_t seeds = 0;
    /// The lowest of them, and what it said.
    std::uint64_t seed = 0;
    std::string example;

    void add(std::uint64_t in_seed, const std::string& message);
};

/// The failures of one property.
struct Breaches {
    /// One sample for each seed: how many entities it failed for.
    Distribution entities;
    Occurrence occurrence;
};

struct PropertyResult {
    Promise promise;
    Breaches violations;
    Breaches lapses;
};

/// One variant over all seeds. The order in which they are added does not matter.
struct VariantResult {
    explicit VariantResult(Variant from);
    void add(std::uint64_t seed, const Outcome& outcome);

    Variant variant;
    /// The workload crashes a node, and the protocol then promises nothing.
    bool is_excused_by_crash = false;
    /// In the order of properties::all_properties().
    std::vector<PropertyResult> properties;
    /// By name: `violations`, `lapses` and every metric. A seed without a value has no sample.
    std::map<std::string, Distribution> figures;
    /// By step index and reason.
    std::map<std::pair<std::size_t, std::string>, Occurrence> refusals;
    Occurrence set_up_failures;
    Occurrence breakdowns;
};

struct Comparison {
    std::string file;
    std::uint64_t seeds = 0;
    std::vector<SweepAxis> axes;
    std::vector<VariantResult> results;
    /// As they were asked for, without repeats.
    std::vector<std::string> rows;
};

/// `violations`, `lapses` and every metric.
std::vector<std::string> figure_names();

/// Runs each variant with each seed. Nothing if it was given up. Throws InputError.
std::optional<Comparison> compare_variants(const std::filesystem::path& file,
                                           const ComparisonOptions& options);

}  // namespace ghostsim::scenarios
