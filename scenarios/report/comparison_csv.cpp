#include <charconv>

#include <fmt/format.h>

#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/report/comparison_parts.hpp>
#include <ghostsim/scenarios/report/comparison_report.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {
namespace {

/// A spreadsheet would work it out, rather than show it.
bool looks_like_formula(const std::string& text) {
    const std::size_t start = text.find_first_not_of(' ');
    if (start == std::string_view::npos ||
        std::string_view("=+-@").find(text[start]) == std::string_view::npos) {
        return false;
    }
    double number = 0;
    const char* const last = text.data() + text.size();
    return std::from_chars(text.data(), last, number).ptr != last;
}

std::string csv_field(std::string_view raw) {
    std::string text = printable(raw);
    if (looks_like_formula(text)) {
        text = "'" + text;
    }
    if (text.find_first_of(",;\"") == std::string::npos) {
        return text;
    }
    std::string field = "\"";
    for (const char letter : text) {
        field.append(letter == '"' ? 2 : 1, letter);
    }
    return field + '"';
}

/// min, median, max, total and samples.
std::string spread_fields(const scenarios::Distribution& samples) {
    const std::optional<Spread> spread = spread_of(samples);
    return spread ? fmt::format("{},{},{},{},{}", spread->min, spread->median, spread->max,
                                samples.sum(), samples.count())
                  : ",,,,0";
}

std::string csv_lines(const scenarios::VariantResult& result,
                      const scenarios::Comparison& comparison) {
    std::string start = fmt::format("{},{},{}", csv_field(comparison_title(comparison)),
                                    result.variant.scenario.protocol->name, profile_of(result));
    for (const std::string& value : result.variant.values) {
        start += ',' + csv_field(value);
    }
    std::string lines;
    for (const std::size_t index : properties_for(Audience::programs, comparison)) {
        const scenarios::PropertyResult& property = result.properties[index];
        const auto add = [&](std::string_view kind, const scenarios::Breaches& breaches) {
            lines += fmt::format("{},{},{},{},{},{},\n", start, kind,
                                 properties::all_properties().at(index).name,
                                 spread_fields(breaches.entities), breaches.occurrence.seeds,
                                 name_of(property.promise.kind));
        };
        add("violations", property.violations);
        add("lapses", property.lapses);
    }
    for (const std::string& name : figures_for(Audience::programs, comparison)) {
        lines += fmt::format("{},metric,{},{},,,\n", start, name,
                             spread_fields(result.figures.at(name)));
    }
    for (const SkippedStep& step : skipped_steps(result, comparison.seeds)) {
        lines += fmt::format("{},skipped step,steps[{}],,,,,,{},,{}\n", start, step.index,
                             step.seeds, csv_field(step.why));
    }
    for (const std::string& option : result.variant.omissions.options) {
        lines += fmt::format("{},ignored option,{},,,,,,,,\n", start, csv_field(option));
    }
    return lines;
}

}  // namespace

std::string comparison_csv(const scenarios::Comparison& comparison) {
    std::string text = "scenario,protocol,profile";
    for (const scenarios::SweepAxis& axis : comparison.axes) {
        text += ',' + csv_field(axis.path);
    }
    text += ",kind,name,min,median,max,total,samples,seeds,promise,why\n";
    for (const scenarios::VariantResult& result : comparison.results) {
        text += csv_lines(result, comparison);
    }
    return text;
}

}  // namespace ghostsim::report
