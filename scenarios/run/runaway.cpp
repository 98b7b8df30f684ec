#include <utility>

#include <fmt/format.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/run/runaway.hpp>

namespace ghostsim::scenarios {
namespace {

constexpr Duration loop_patience = std::chrono::seconds(15);
constexpr std::uint64_t late_forwards_max = 20'000;
constexpr std::uint64_t forwards_of_entity_max = 10'000;
constexpr std::uint64_t load_between_looks = 4096;

std::uint64_t arrivals_in(const Stats& stats) {
    return stats.offloads + stats.teleports + stats.bounces;
}

/// Far more than if everything in the scenario had news for every CellApp at once.
std::uint64_t storm_load(const Scenario& scenario, const WorldSpec& world) {
    std::uint64_t causes = scenario.steps.size() + world.apps.size();
    for (const EntitySpec& entity : world.entities) {
        causes += 1 + entity.properties.size() + entity.methods.size();
    }
    for (const Script& script : world.scripts) {
        causes += script.size();
    }
    return 1'000'000 + (1000 * causes * (world.apps.size() + 1));
}

}  // namespace

bool LoopWatch::sees_endless_loop(const Stats& stats, Time now) {
    if (std::exchange(arrivals_, arrivals_in(stats)) != arrivals_in(stats)) {
        last_arrival_ = now;
    }
    if (now - last_arrival_ < loop_patience) {
        timely_forwards_ = stats.messages_forwarded;
    }
    return stats.messages_forwarded - timely_forwards_ > late_forwards_max;
}

bool has_circled(const Stats& before, const Stats& after, const WorldSpec& world) {
    return arrivals_in(before) == arrivals_in(after) &&
           after.messages_forwarded - before.messages_forwarded >
               late_forwards_max + (forwards_of_entity_max * world.entities.size());
}

StormWatch::StormWatch(const Scenario& scenario, const WorldSpec& world, std::uint64_t events_max)
    : events_max_(events_max), load_in_second_max_(storm_load(scenario, world)) {}

void StormWatch::forget_storm() {
    sees_storm_ = false;
    load_ = 0;
    next_look_ = 0;
}

void StormWatch::look(Time now) {
    if (events_ > events_max_) {
        throw InputError(fmt::format(
            "the run takes more than {} events; shorten its waits, or make its world smaller",
            fmt::group_digits(events_max_)));
    }
    sees_storm_ = load_ > load_in_second_max_;
    if (now - second_start_ >= std::chrono::seconds(1)) {
        second_start_ = now;
        load_ = 0;
    }
    next_look_ = load_ + load_between_looks;
}

}  // namespace ghostsim::scenarios
