#include <map>
#include <mutex>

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

/// One for each block that is under way.
class Search::Guides {
public:
    Guides(std::uint64_t seed, sim::Chance share) : seed_(seed), share_(share) {}

    /// Once for each of the block's runs, after the last of which the guide is let go.
    std::shared_ptr<Guide> lend(std::uint64_t block, std::uint64_t block_runs) {
        const std::scoped_lock lock(mutex_);
        Loan& loan = loans_[block];
        if (!loan.guide) {
            const std::uint64_t seed =
                block == 0 ? seed_ : sim::scramble(seed_ ^ sim::scramble(block));
            loan.guide = std::make_shared<Guide>(seed, share_);
        }
        std::shared_ptr<Guide> guide = loan.guide;
        if (++loan.count == block_runs) {
            loans_.erase(block);
        }
        return guide;
    }

private:
    struct Loan {
        std::shared_ptr<Guide> guide;
        std::uint64_t count = 0;
    };

    std::uint64_t seed_;
    sim::Chance share_;
    std::mutex mutex_;
    std::map<std::uint64_t, Loan> loans_;
};

Search::Search(const Generator& generator, SearchStrategy strategy, std::uint64_t seed,
               std::uint64_t block_runs)
    : generator_(&generator), strategy_(strategy), seed_(seed), block_runs_(block_runs) {
    if (const std::uint32_t percent = shares.at(index_of(strategy)).guided; percent > 0) {
        guides_ = std::make_unique<Guides>(seed, sim::percent(percent));
    }
}

Search::Search(Search&&) noexcept = default;
Search& Search::operator=(Search&&) noexcept = default;
Search::~Search() = default;

std::uint64_t Search::first_needed_for(std::uint64_t number) const {
    return guides_ ? number - (number % block_runs_) : number;
}

Generator::Run Search::take(std::uint64_t number) {
    if (!guides_) {
        return generator_->generate(fresh_recipe(number));
    }
    const std::shared_ptr<Guide> guide = guides_->lend(number / block_runs_, block_runs_);
    const std::uint64_t place = number % block_runs_;
    const Recipe recipe = guide->advise(place).value_or(fresh_recipe(number));
    Coverage coverage;
    Generator::Run run;
    try {
        run = generator_->generate(recipe, &coverage);
    } catch (...) {
        guide->report(place, recipe, {});  // Later runs wait for this one.
        throw;
    }
    // Forks of a run that failed would mostly fail in the same way.
    std::vector<Sighting> sightings;
    if (run.outcome.passed) {
        sightings = coverage.sightings();
        add_probes(generator_->protocol(), run.outcome.stats, sightings);
    }
    guide->report(place, recipe, std::move(sightings));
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
