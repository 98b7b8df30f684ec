#include <atomic>
#include <mutex>
#include <stdexcept>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/bundled.hpp>
#include <ghostsim/scenarios/campaign/workers.hpp>
#include <ghostsim/scenarios/compare/comparison.hpp>
#include <ghostsim/scenarios/format/choices.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/metrics.hpp>

namespace ghostsim::scenarios {
namespace {

std::vector<std::string> checked_rows(const std::vector<std::string>& asked) {
    std::vector<std::string> known = figure_names();
    for (const properties::PropertyInfo& property : properties::all_properties()) {
        known.emplace_back(property.name);
    }
    std::vector<std::string> rows;
    for (const std::string& name : asked) {
        if (!contains(known, name)) {
            throw InputError(fmt::format("--metric {}: there is no such metric or property; {}",
                                         name, format::hint(name, format::names_of(known))));
        }
        if (!contains(rows, name)) {
            rows.push_back(name);
        }
    }
    return rows;
}

Outcome run_variant(const Scenario& scenario) {
    try {
        return run(scenario, {.purpose = Purpose::compare});
    } catch (const std::logic_error& error) {
        throw std::logic_error(fmt::format(
            "{}, with --protocol {} --profile {} --seed {}", error.what(), scenario.protocol->name,
            format::profile_names.at(index_of(scenario.profile)), scenario.seed));
    }
}

/// False if it was given up.
bool run_all_seeds(std::vector<VariantResult>& results, const ComparisonOptions& options) {
    const std::uint64_t wanted = options.seeds * results.size();
    const auto start = std::chrono::steady_clock::now();
    std::atomic<std::uint64_t> done = 0;
    std::mutex mutex;
    Workers workers(options.jobs, [&] {
        return !options.on_progress ||
               options.on_progress(std::chrono::steady_clock::now() - start, done, wanted);
    });
    workers.for_each(wanted, [&](std::uint64_t index) {
        VariantResult& result = results[index % results.size()];
        Scenario scenario = result.variant.scenario;
        scenario.seed += index / results.size();
        const Outcome outcome = run_variant(scenario);
        const std::scoped_lock lock(mutex);
        result.add(scenario.seed, outcome);
        ++done;
    });
    return done == wanted;
}

}  // namespace

std::vector<std::string> figure_names() {
    std::vector<std::string> names{"violations", "lapses"};
    for (const Metric& metric : metric_catalogue()) {
        names.push_back(metric.name);
    }
    return names;
}

std::optional<Comparison> compare_variants(const std::filesystem::path& file,
                                           const ComparisonOptions& options) {
    Comparison comparison{.file = file.string(),
                          .seeds = options.seeds,
                          .axes = options.choice.axes,
                          .rows = checked_rows(options.rows)};
    for (Variant& variant :
         read_variants(read_file_or_bundled(file), comparison.file, options.choice)) {
        comparison.results.emplace_back(std::move(variant));
    }
    if (!run_all_seeds(comparison.results, options)) {
        return std::nullopt;
    }
    return comparison;
}

}  // namespace ghostsim::scenarios
