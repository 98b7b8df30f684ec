#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <ostream>

#include <fmt/format.h>

#include <ghostsim/scenarios/report/survey_report.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/scenarios/shrink/size.hpp>
#include <ghostsim/traces/write_file.hpp>

namespace ghostsim::report {
namespace {

using scenarios::Hunt;
using scenarios::MutantRecord;

template <class Number>
Number upper_median(std::vector<Number> numbers) {
    std::ranges::sort(numbers);
    return numbers.at(numbers.size() / 2);
}

bool has_hunt_that(Hunt::End end, const MutantRecord& mutant) {
    return std::ranges::any_of(mutant.hunts, [&](const std::vector<Hunt>& hunts) {
        return std::ranges::count(hunts, end, &Hunt::end) > 0;
    });
}

}  // namespace

Fate fate_of(const MutantRecord& mutant) {
    if (has_hunt_that(Hunt::End::false_catch, mutant)) {
        return Fate::false_catch;
    }
    if (has_hunt_that(Hunt::End::caught, mutant)) {
        return Fate::caught;
    }
    if (has_hunt_that(Hunt::End::unfinished, mutant)) {
        return Fate::unfinished;
    }
    return mutant.rule->harmless_because.empty() ? Fate::survived : Fate::harmless;
}

std::string_view name_of(Fate fate) {
    constexpr auto names = std::to_array<std::string_view>(
        {"caught", "harmless", "survived", "false-catch", "unfinished"});
    return names.at(index_of(fate));
}

Verdict verdict_of(const scenarios::Survey& survey) {
    Verdict verdict = Verdict::pass;
    for (const MutantRecord& mutant : survey.mutants) {
        if (is_failure(fate_of(mutant))) {
            return Verdict::fail;
        }
        if (has_hunt_that(Hunt::End::unfinished, mutant)) {
            verdict = Verdict::inconclusive;
        }
    }
    return verdict;
}

std::string reason_of(const MutantRecord& mutant, const scenarios::Survey& survey) {
    for (std::size_t strategy = 0; strategy < mutant.hunts.size(); ++strategy) {
        for (const Hunt& hunt : mutant.hunts[strategy]) {
            if (hunt.end == Hunt::End::false_catch) {
                return fmt::format(
                    "Run {} of seed {} by the strategy {} fails without the mutant too",
                    hunt.runs - 1, hunt.seed, scenarios::name_of(survey.strategies[strategy]));
            }
        }
    }
    switch (fate_of(mutant)) {
        case Fate::harmless:
            return std::string(mutant.rule->harmless_because);
        case Fate::survived:
            return fmt::format("No property failed in {} of {}",
                               counted(survey.strategies.size() * survey.seeds, "hunt"),
                               counted(mutant.budget, "run"));
        case Fate::unfinished:
            return "The survey was stopped first";
        default:
            return {};
    }
}

std::vector<std::string> catchers_of(const MutantRecord& mutant) {
    std::map<std::string, int> catches;
    std::vector<std::string> properties;
    for (const std::vector<Hunt>& hunts : mutant.hunts) {
        for (const Hunt& hunt : hunts) {
            if (hunt.end == Hunt::End::caught && ++catches[hunt.property] == 1) {
                properties.push_back(hunt.property);
            }
        }
    }
    std::ranges::stable_sort(properties, std::greater(),
                             [&](const std::string& property) { return catches.at(property); });
    return properties;
}

std::optional<std::uint64_t> median_runs(std::span<const Hunt> hunts) {
    constexpr std::uint64_t endless = UINT64_MAX;
    std::vector<std::uint64_t> runs;
    for (const Hunt& hunt : hunts) {
        if (hunt.end != Hunt::End::unfinished) {
            runs.push_back(hunt.end == Hunt::End::caught ? hunt.runs : endless);
        }
    }
    const std::uint64_t median = runs.empty() ? endless : upper_median(std::move(runs));
    return median == endless ? std::nullopt : std::optional(median);
}

std::optional<ScenarioSize> shrunk_size(const MutantRecord& mutant) {
    std::vector<std::size_t> steps;
    std::vector<std::size_t> actions;
    for (const Hunt& hunt : mutant.hunts.front()) {
        if (hunt.reproducer) {
            steps.push_back(hunt.reproducer->steps.size());
            actions.push_back(count_actions(*hunt.reproducer));
        }
    }
    if (steps.empty()) {
        return std::nullopt;
    }
    return ScenarioSize{upper_median(steps), upper_median(actions)};
}

void save_reproducers(const scenarios::Survey& survey, const std::filesystem::path& folder) {
    for (const MutantRecord& mutant : survey.mutants) {
        for (const Hunt& hunt : mutant.hunts.front()) {
            if (hunt.reproducer) {
                traces::write_file(
                    folder / fmt::format("{}-seed{}.json", mutant.rule->id, hunt.seed),
                    [&](std::ostream& out) { out << format_scenario(*hunt.reproducer); });
            }
        }
    }
}

}  // namespace ghostsim::report
