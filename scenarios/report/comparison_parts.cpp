#include <algorithm>
#include <array>
#include <filesystem>

#include <fmt/format.h>

#include <ghostsim/model/lists.hpp>
#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/format/spellings.hpp>
#include <ghostsim/scenarios/report/comparison_parts.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {
namespace {

struct UsualFigure {
    std::string_view name;
    bool is_shown_if_zero = true;
};

constexpr auto usual_figures = std::to_array<UsualFigure>({
    {"violations"},
    {"lapses", false},
    {"attempts"},
    {"failures"},
    {"soft_rollbacks", false},
    {"hard_rollbacks", false},
    {"deaths", false},
    {"restores", false},
    {"duration_ms.p50"},
    {"duration_ms.p99"},
    {"freeze_ms.p50"},
    {"freeze_ms.p99"},
    {"calls_lost"},
    {"calls_repeated"},
    {"calls_reordered"},
    {"snapshot_bytes.p50"},
    {"messages"},
    {"bytes"},
    {"alerts.failure_rate", false},
    {"alerts.slow", false},
    {"alerts.hard_rollbacks", false},
    {"alerts.load", false},
    {"alerts.late_message", false},
    {"ended_down", false},
});

bool is_remarkable(const scenarios::PropertyResult& property) {
    return property.promise.kind != scenarios::Promise::Kind::whole ||
           property.violations.occurrence.seeds > 0;
}

}  // namespace

std::optional<Spread> spread_of(const scenarios::Distribution& samples) {
    if (samples.count() == 0) {
        return std::nullopt;
    }
    return Spread{samples.percentile(0), samples.percentile(50), samples.percentile(100)};
}

std::string short_number(std::uint64_t number) {
    if (number < 10'000) {
        return std::to_string(number);
    }
    constexpr std::string_view units = "kMGTPE";
    double amount = static_cast<double>(number) / 1000;
    std::size_t unit = 0;
    for (; amount >= 999.5; ++unit) {
        amount /= 1000;
    }
    return fmt::format("{:.3g}{}", amount, units[unit]);
}

std::string_view profile_of(const scenarios::VariantResult& result) {
    return scenarios::format::profile_names.at(index_of(result.variant.scenario.profile));
}

std::string comparison_title(const scenarios::Comparison& comparison) {
    const std::string& name = comparison.results.front().variant.scenario.name;
    return name.empty() ? std::filesystem::path(comparison.file).filename().string() : name;
}

std::string seeds_phrase(const scenarios::Comparison& comparison) {
    if (find_by(comparison.axes, &scenarios::SweepAxis::path, "seed") != nullptr) {
        return counted(comparison.seeds, "seed") + " each";
    }
    return fmt::format("{} from {}", counted(comparison.seeds, "seed"),
                       comparison.results.front().variant.scenario.seed);
}

std::vector<std::string> figures_for(Audience audience, const scenarios::Comparison& comparison) {
    std::vector<std::string> names = comparison.rows;
    if (!names.empty()) {
        const auto& figures = comparison.results.front().figures;
        std::erase_if(names, [&](const std::string& name) { return !figures.contains(name); });
        return names;
    }
    if (audience == Audience::programs) {
        return scenarios::figure_names();
    }
    for (const UsualFigure& figure : usual_figures) {
        const auto has_any = [&](const scenarios::VariantResult& result) {
            return result.figures.at(std::string(figure.name)).sum() > 0;
        };
        if (figure.is_shown_if_zero || std::ranges::any_of(comparison.results, has_any)) {
            names.emplace_back(figure.name);
        }
    }
    return names;
}

std::vector<std::size_t> properties_for(Audience audience,
                                        const scenarios::Comparison& comparison) {
    std::vector<std::size_t> indexes;
    for (std::size_t index = 0; index < properties::all_properties().size(); ++index) {
        const bool is_usual =
            audience == Audience::programs ||
            std::ranges::any_of(comparison.results, [&](const scenarios::VariantResult& result) {
                return is_remarkable(result.properties[index]);
            });
        if (comparison.rows.empty()
                ? is_usual
                : contains(comparison.rows, properties::all_properties().at(index).name)) {
            indexes.push_back(index);
        }
    }
    return indexes;
}

std::vector<SkippedStep> skipped_steps(const scenarios::VariantResult& result,
                                       std::uint64_t seeds) {
    const scenarios::Scenario& scenario = result.variant.scenario;
    std::vector<SkippedStep> skipped;
    for (const scenarios::Omissions::Part& part : result.variant.omissions.steps) {
        // The reader's error begins with the file and the path, which the index stands for.
        const std::size_t path = part.why.find(fmt::format(": steps[{}]", part.index));
        const std::size_t cause = path == std::string::npos ? path : part.why.find(": ", path + 1);
        skipped.push_back({part.index, part.text,
                           part.why.substr(cause == std::string::npos ? 0 : cause + 2), seeds});
    }
    for (const auto& [key, refusal] : result.refusals) {
        skipped.push_back({key.first, format_step(scenario.steps.at(key.first), scenario),
                           key.second, refusal.seeds});
    }
    std::ranges::stable_sort(skipped, {}, &SkippedStep::index);
    return skipped;
}

}  // namespace ghostsim::report
