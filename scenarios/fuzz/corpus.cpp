#include <algorithm>

#include <ghostsim/scenarios/fuzz/corpus.hpp>

namespace ghostsim::scenarios {
namespace {

/// Forks of forks would grow without end.
constexpr std::uint32_t prefix_length_max = 1500;

/// The least visited of so many random states is chosen.
constexpr int contestant_count = 12;

}  // namespace

void Corpus::learn(const Recipe& recipe, std::span<const Sighting> sightings) {
    if (size() + sightings.size() > capacity_) {
        *this = Corpus(capacity_);
    }
    std::shared_ptr<const Recipe> kept;
    for (const Sighting& sighting : sightings) {
        if (sighting.step > prefix_length_max) {
            continue;
        }
        std::vector<Entry>& entries = entries_.at(index_of(sighting.aspect));
        const auto [place, is_new] = places_.try_emplace(sighting.state, entries.size());
        Entry& entry = is_new ? entries.emplace_back() : entries[place->second];
        ++entry.visits;
        if (is_new || sighting.step < entry.step) {
            kept = kept ? kept : std::make_shared<const Recipe>(recipe);
            entry.recipe = kept;
            entry.step = sighting.step;
        }
    }
}

std::optional<Recipe> Corpus::mutate(sim::Random& random) {
    std::vector<Entry>& entries = entries_.at(random.below(aspect_count));
    if (entries.empty()) {
        return std::nullopt;
    }
    Entry* rarest = &entries[random.below(entries.size())];
    for (int left = contestant_count - 1; left > 0; --left) {
        Entry& rival = entries[random.below(entries.size())];
        rarest = rival.visits < rarest->visits ? &rival : rarest;
    }
    ++rarest->visits;

    // Half of the forks come a little earlier, to try other ways into the state.
    const auto retreat = static_cast<std::uint32_t>(
        random.happens(sim::percent(50)) ? 0 : random.below(std::min(rarest->step, 40U) + 1));
    const Fork fork{rarest->step - retreat, random.next(), random.happens(sim::percent(40))};
    Recipe recipe = *rarest->recipe;
    std::erase_if(recipe.forks, [&](const Fork& old) { return old.step >= fork.step; });
    recipe.forks.push_back(fork);
    return recipe;
}

}  // namespace ghostsim::scenarios
