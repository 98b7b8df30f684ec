#include <ghostsim/model/lists.hpp>
#include <ghostsim/scenarios/fuzz/guide.hpp>
#include <ghostsim/scenarios/fuzz/search.hpp>
#include <ghostsim/sim/hash.hpp>

namespace ghostsim::scenarios {
namespace {

/// In percent.
struct Shares {
    /// Of all runs: those that fork from an earlier one.
    std::uint32_t guided;
    /// Of the others. The rest are swarm runs.
    std::uint32_t uniform;
    std::uint32_t prioritised;
};

/// In the order of SearchStrategy.
constexpr std::array<Shares, strategy_names.size()> shares{{
    {40, 3, 75},
    {0, 100, 0},
    {0, 0, 0},
    {0, 0, 100},
    {80, 0, 70},
}};

/// Probes are only counted, so nothing tells when the run reached one. A fork from the start keeps
/// the world and the mix that did.
void add_probes(const Protocol& protocol, const Stats& stats, std::vector<Sighting>& sightings) {
    for (std::size_t index = 0; index < protocol.probes.size(); ++index) {
        const std::string_view name = protocol.probes[index];
        if (stats.probes[index] > 0 && !contains(protocol.repair_probes, name)) {
            sightings.push_back({Aspect::probes, sim::hash_bytes(name)});
        }
    }
}

}  // namespace

Search::Search(const Generator& generator, SearchStrategy strategy, std::uint64_t seed)
    : generator_(&generator), strategy_(strategy), seed_(seed) {
    if (const std::uint32_t percent = shares.at(index_of(strategy)).guided; percent > 0) {
        guide_ = std::make_unique<Guide>(seed, sim::percent(percent));
    }
}

Search::Search(Search&&) noexcept = default;
Search& Search::operator=(Search&&) noexcept = default;
Search::~Search() = default;

Generator::Run Search::take(std::uint64_t number) {
    if (!guide_) {
        return generator_->generate(fresh_recipe(number));
    }
    const Recipe recipe = guide_->advise(number).value_or(fresh_recipe(number));
    Coverage coverage;
    Generator::Run run;
    try {
        run = generator_->generate(recipe, &coverage);
    } catch (...) {
        guide_->report(number, recipe, {});  // Later runs wait for this one.
        throw;
    }
    // Forks of a run that failed would mostly fail in the same way.
    std::vector<Sighting> sightings;
    if (run.outcome.passed) {
        sightings = coverage.sightings();
        add_probes(generator_->protocol(), run.outcome.stats, sightings);
    }
    guide_->report(number, recipe, std::move(sightings));
    return run;
}

Recipe Search::fresh_recipe(std::uint64_t number) const {
    const Shares& share = shares.at(index_of(strategy_));
    sim::Random random(seed_, number);
    Recipe recipe{.seed = random.next()};
    if (const std::uint64_t lot = random.below(100); lot < share.uniform) {
        recipe.manner = Manner::uniform;
    } else if (lot < share.uniform + share.prioritised) {
        recipe.manner = Manner::prioritised;
    }
    return recipe;
}

}  // namespace ghostsim::scenarios
