#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ghostsim/scenarios/campaign/mutant_survey.hpp>
#include <ghostsim/scenarios/report/verdict.hpp>

// What the hunts of `ghostsim mutants` come to. docs/mutants.md explains the figures.

namespace ghostsim::report {

enum class Fate : std::uint8_t { caught, harmless, survived, false_catch, unfinished };

constexpr bool is_failure(Fate fate) {
    return fate == Fate::survived || fate == Fate::false_catch;
}

Fate fate_of(const scenarios::MutantRecord& mutant);
std::string_view name_of(Fate fate);
Verdict verdict_of(const scenarios::Survey& survey);

/// Why the fate is not `caught`, as a sentence without its full stop.
std::string reason_of(const scenarios::MutantRecord& mutant, const scenarios::Survey& survey);

/// The properties that caught it, the most frequent first.
std::vector<std::string> catchers_of(const scenarios::MutantRecord& mutant);

/// A hunt that caught nothing counts as endless, and one that is unfinished not at all. Of two
/// middle values this is the greater. None if that is endless, or if no hunt has finished.
std::optional<std::uint64_t> median_runs(std::span<const scenarios::Hunt> hunts);

struct ScenarioSize {
    std::size_t steps = 0;
    /// The steps in which the game does something, unlike time and the network.
    std::size_t actions = 0;
};

/// The medians over the mutant's reproducers, if it has any.
std::optional<ScenarioSize> shrunk_size(const scenarios::MutantRecord& mutant);

/// Writes each reproducer into the folder as ID-seedSEED.json. Throws InputError.
void save_reproducers(const scenarios::Survey& survey, const std::filesystem::path& folder);

/// Without a line end.
std::string progress_text(const scenarios::SurveyProgress& progress);

/// A Markdown table, and the verdict.
std::string survey_text(const scenarios::Survey& survey);

}  // namespace ghostsim::report
