#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>
#include <utility>

#include <ghostsim/scenarios/cause.hpp>
#include <ghostsim/scenarios/runner.hpp>

namespace ghostsim::scenarios {

Scenario with_rules_off(Scenario scenario, const Switches& off) {
    scenario.profile = Profile::repaired;
    scenario.mutants = off;
    return scenario;
}

Scenario with_rules_on(Scenario scenario, const Switches& on) {
    const Switches off = switched_off_in(scenario) & ~on;
    return with_rules_off(std::move(scenario), off);
}

std::optional<Switches> cause_of(const Scenario& scenario,
                                 const std::function<bool()>& should_stop) {
    const auto is_stopped = [&] { return should_stop && should_stop(); };
    if (is_stopped()) {
        return std::nullopt;
    }
    const auto symptom_with = [&](const Switches& off) {
        return run(with_rules_off(scenario, off), {.purpose = Purpose::search}).symptom;
    };
    Switches cause = switched_off_in(scenario);
    const std::string symptom = symptom_with(cause);
    const SwitchInfo* const first_rule = scenario.protocol->switches.data();

    // Most rules have nothing to do with it, so they are turned on by the half first.
    for (std::size_t length = std::bit_ceil(cause.count()); length > 0;) {
        const std::vector<const SwitchInfo*> rules = rules_in(cause, *scenario.protocol);
        for (std::size_t first = 0; first < rules.size(); first += length) {
            if (is_stopped()) {
                return std::nullopt;
            }
            Switches fewer = cause;
            for (std::size_t index = first; index < std::min(first + length, rules.size());
                 ++index) {
                fewer.reset(rules[index] - first_rule);
            }
            if (symptom_with(fewer) == symptom) {
                cause = fewer;
            }
        }
        if (length > 1 || cause.count() == rules.size()) {
            length /= 2;
        }
    }
    return cause;
}

std::vector<const SwitchInfo*> rules_in(const Switches& switches, const Protocol& protocol) {
    std::vector<const SwitchInfo*> rules;
    for (std::size_t index = 0; index < protocol.switches.size(); ++index) {
        if (switches.test(index)) {
            rules.push_back(&protocol.switches[index]);
        }
    }
    return rules;
}

std::vector<std::string_view> ids_in(const Switches& switches, const Protocol& protocol) {
    std::vector<std::string_view> ids;
    for (const SwitchInfo* rule : rules_in(switches, protocol)) {
        ids.push_back(rule->id);
    }
    return ids;
}

}  // namespace ghostsim::scenarios
