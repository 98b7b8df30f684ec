#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/scenarios/report/survey_report.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {
namespace {

using scenarios::Hunt;
using scenarios::MutantRecord;
using scenarios::Survey;
using Row = std::vector<std::string>;

/// The id, the name and the property. The other columns hold numbers.
constexpr std::size_t text_column_count = 3;

std::string median_cell(const std::vector<Hunt>& hunts, std::uint64_t budget) {
    const auto finished = std::ranges::count_if(
        hunts, [](const Hunt& hunt) { return hunt.end != Hunt::End::unfinished; });
    if (finished == 0) {
        return "?";
    }
    const std::optional<std::uint64_t> median = median_runs(hunts);
    return fmt::format("{}{}{}", median ? "" : "> ", fmt::group_digits(median.value_or(budget)),
                       finished < std::ssize(hunts) ? "?" : "");
}

Row row_of(const MutantRecord& mutant, bool has_sizes) {
    const Fate fate = fate_of(mutant);
    Row row{
        std::string(mutant.rule->id), std::string(mutant.rule->mutant),
        fate == Fate::caught ? catchers_of(mutant).front() : fmt::format("({})", name_of(fate))};
    for (const std::vector<Hunt>& hunts : mutant.hunts) {
        row.push_back(median_cell(hunts, mutant.budget));
    }
    if (has_sizes) {
        const std::optional<ScenarioSize> size = shrunk_size(mutant);
        row.push_back(size ? std::to_string(size->steps) : "");
        row.push_back(size ? std::to_string(size->actions) : "");
    }
    return row;
}

/// Padded, so that it reads as well on a terminal.
std::string markdown_table(std::vector<Row> rows) {
    Row rule;
    for (std::size_t column = 0; column < rows.front().size(); ++column) {
        const bool is_text = column < text_column_count;
        std::size_t width = 0;
        for (const Row& row : rows) {
            width = std::max(width, row[column].size());
        }
        for (Row& row : rows) {
            std::string& cell = row[column];
            cell.insert(is_text ? cell.size() : 0, width - cell.size(), ' ');
        }
        rule.push_back(std::string(width - 1, '-') + (is_text ? '-' : ':'));
    }
    rows.insert(rows.begin() + 1, rule);
    std::string text;
    for (const Row& row : rows) {
        text += fmt::format("| {} |\n", fmt::join(row, " | "));
    }
    return text;
}

std::string table_text(const Survey& survey) {
    const bool has_sizes = std::ranges::any_of(
        survey.mutants, [](const MutantRecord& mutant) { return shrunk_size(mutant).has_value(); });
    Row header{"Mutant", "Name", "Caught by"};
    for (const scenarios::SearchStrategy strategy : survey.strategies) {
        header.emplace_back(scenarios::name_of(strategy));
    }
    if (has_sizes) {
        header.insert(header.end(), {"Steps", "Actions"});
    }
    std::vector<Row> rows{header};
    for (const MutantRecord& mutant : survey.mutants) {
        rows.push_back(row_of(mutant, has_sizes));
    }
    return markdown_table(std::move(rows));
}

std::string reasons_text(const Survey& survey) {
    std::string text;
    for (const MutantRecord& mutant : survey.mutants) {
        if (const Fate fate = fate_of(mutant); fate != Fate::caught && fate != Fate::unfinished) {
            text += fmt::format("- {} ({}): {}.\n", mutant.rule->id, name_of(fate),
                                reason_of(mutant, survey));
        }
    }
    return text.empty() ? text : text + '\n';
}

std::string verdict_text(const Survey& survey) {
    std::vector<std::string> counts;
    for (const Fate fate :
         {Fate::survived, Fate::false_catch, Fate::caught, Fate::harmless, Fate::unfinished}) {
        if (const auto count = std::ranges::count(survey.mutants, fate, fate_of); count > 0) {
            counts.push_back(fmt::format("{} {}", count, name_of(fate)));
        }
    }
    const std::string tally =
        fmt::format("of {}, {}", counted(survey.mutants.size(), "mutant"), fmt::join(counts, ", "));
    const Verdict verdict = verdict_of(survey);
    if (verdict == Verdict::inconclusive) {
        return fmt::format("INCONCLUSIVE: stopped early, so a figure with ? lacks seeds; {}\n",
                           tally);
    }
    return fmt::format("{}: {}\n", verdict == Verdict::pass ? "PASS" : "FAIL", tally);
}

}  // namespace

std::string progress_text(const scenarios::SurveyProgress& progress) {
    return fmt::format("{:.0f} s: {} of {} done, {}", progress.elapsed.count(),
                       fmt::group_digits(progress.hunts_done), counted(progress.hunts, "hunt"),
                       counted(progress.runs, "run"));
}

std::string survey_text(const Survey& survey) {
    return fmt::format("Runs until a property fails: the median of {}, from seed {} up.\n\n",
                       counted(survey.seeds, "seed"), survey.first_seed) +
           table_text(survey) + '\n' + reasons_text(survey) + verdict_text(survey);
}

}  // namespace ghostsim::report
