#include <algorithm>

#include <ghostsim/scenarios/fuzz/guide.hpp>
#include <ghostsim/sim/expect.hpp>

namespace ghostsim::scenarios {

Guide::Guide(std::uint64_t seed, sim::Chance share) : random_(seed), share_(share) {
    plan_ahead();
}

// A short campaign has to learn quickly, and a long one may have many threads.
std::uint64_t Guide::horizon_of(std::uint64_t number) {
    const std::uint64_t lag = std::clamp<std::uint64_t>(number / 16, 32, 2048);
    return number - std::min(number, lag);
}

std::optional<Recipe> Guide::advise(std::uint64_t number) {
    std::unique_lock lock(mutex_);
    planned_.wait(lock, [&] { return number < planned_count_; });
    auto plan = plans_.extract(number);
    sim::expect(!plan.empty(), "a search takes each run once");
    return std::move(plan.mapped());
}

void Guide::report(std::uint64_t number, Recipe recipe, std::vector<Sighting> sightings) {
    const std::scoped_lock lock(mutex_);
    reports_.emplace(number, Report{std::move(recipe), std::move(sightings)});
    while (const auto next = reports_.extract(learned_count_)) {
        corpus_.learn(next.mapped().recipe, next.mapped().sightings);
        ++learned_count_;
        plan_ahead();
    }
    planned_.notify_all();
}

void Guide::plan_ahead() {
    for (; horizon_of(planned_count_) <= learned_count_; ++planned_count_) {
        plans_.emplace(planned_count_,
                       random_.happens(share_) ? corpus_.mutate(random_) : std::nullopt);
    }
}

}  // namespace ghostsim::scenarios
