#include <algorithm>
#include <bit>
#include <ranges>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/scenarios/runner.hpp>
#include <ghostsim/scenarios/shrink/shrink.hpp>

namespace ghostsim::scenarios {
namespace {

/// About a second's worth. It is counted in steps, packets and messages, not in time, so that the
/// result is the same on every machine.
constexpr std::uint64_t effort_max = 3'000'000;

class Shrinker {
public:
    explicit Shrinker(Scenario scenario) : best_(std::move(scenario)) {
        const Outcome outcome = run(best_, {.purpose = Purpose::search});
        symptom_ = outcome.symptom;
        drop_unused_steps(best_, outcome);
    }

    Scenario result() && {
        for (bool has_shrunk = true; has_shrunk;) {
            const std::size_t before = success_count_;
            calm_network();
            remove_steps();
            join_waits();
            restore_defaults();
            has_shrunk = success_count_ > before;
        }
        return std::move(best_);
    }

private:
    static void drop_unused_steps(Scenario& scenario, const Outcome& outcome) {
        for (const std::size_t index : outcome.unused_steps | std::views::reverse) {
            scenario.steps.erase(scenario.steps.begin() + static_cast<std::ptrdiff_t>(index));
        }
    }

    /// Keeps the change if the failure survives it.
    template <class Change>
    bool attempt(const Change& change) {
        if (effort_ >= effort_max) {
            return false;
        }
        Scenario candidate = best_;
        change(candidate);
        const Outcome outcome = run(candidate, {.purpose = Purpose::search});
        effort_ += candidate.steps.size() + outcome.stats.packets + outcome.stats.messages;
        if (outcome.symptom != symptom_) {
            return false;
        }
        drop_unused_steps(candidate, outcome);
        best_ = std::move(candidate);
        ++success_count_;
        return true;
    }

    void remove_steps() {
        for (std::size_t length = std::bit_floor(best_.steps.size()); length > 0; length /= 2) {
            for (std::size_t first = 0; first < best_.steps.size();) {
                const bool is_removed = attempt([&](Scenario& scenario) {
                    const auto begin = scenario.steps.begin() + static_cast<std::ptrdiff_t>(first);
                    const auto count = std::min<std::ptrdiff_t>(static_cast<std::ptrdiff_t>(length),
                                                                scenario.steps.end() - begin);
                    scenario.steps.erase(begin, begin + count);
                });
                first += is_removed ? 0 : length;
            }
        }
    }

    void join_waits() {
        std::vector<Step> joined;
        for (Step& step : best_.steps) {
            const auto* wait = std::get_if<step::Wait>(&step.what);
            auto* previous =
                joined.empty() ? nullptr : std::get_if<step::Wait>(&joined.back().what);
            if (wait != nullptr && previous != nullptr) {
                previous->duration += wait->duration;
            } else {
                joined.push_back(std::move(step));
            }
        }
        best_.steps = std::move(joined);
    }

    void calm_network() {
        for (std::size_t index = 0; index < best_.network.overrides.size();) {
            const bool is_removed = attempt([&](Scenario& scenario) {
                scenario.network.overrides.erase(scenario.network.overrides.begin() +
                                                 static_cast<std::ptrdiff_t>(index));
            });
            index += is_removed ? 0 : 1;
        }
        for (const auto chance :
             {&sim::LinkQuality::drop, &sim::LinkQuality::duplicate, &sim::LinkQuality::reorder}) {
            if (best_.network.quality.*chance != sim::Chance{}) {
                attempt([&](Scenario& scenario) { scenario.network.quality.*chance = {}; });
            }
        }
        if (best_.network.quality != sim::LinkQuality{}) {
            attempt([](Scenario& scenario) { scenario.network.quality = {}; });
        }
    }

    void restore_defaults() {
        for (const auto& option : Config(best_.world.config)) {
            try {
                attempt([&](Scenario& scenario) {
                    scenario.world.config.erase(option.first);
                    scenario.protocol->check_config(scenario.world.config);
                });
            } catch (const InputError&) {
                continue;  // Another option depends on this one.
            }
        }
    }

    Scenario best_;
    std::string symptom_;
    std::uint64_t effort_ = 0;
    std::size_t success_count_ = 0;
};

}  // namespace

Scenario shrink(Scenario scenario) {
    return Shrinker(std::move(scenario)).result();
}

}  // namespace ghostsim::scenarios
