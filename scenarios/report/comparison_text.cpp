#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/report/comparison_notes.hpp>
#include <ghostsim/scenarios/report/comparison_parts.hpp>
#include <ghostsim/scenarios/report/comparison_report.hpp>
#include <ghostsim/scenarios/report/wording.hpp>

namespace ghostsim::report {
namespace {

using scenarios::VariantResult;

/// One column for each variant. Those that do not fit go into another block below.
class VariantTable {
public:
    explicit VariantTable(const std::vector<VariantResult>& results)
        : results_(&results), widths_(results.size(), cell_columns_min) {}

    /// Leaves out a row whose cells are all empty.
    template <class ToCell>
    void add(std::string_view label, const ToCell& to_cell) {
        Row row{fitted(label)};
        for (const VariantResult& result : *results_) {
            row.cells.push_back(fitted(to_cell(result)));
        }
        if (std::ranges::all_of(row.cells, &std::string::empty)) {
            return;
        }
        label_width_ = std::max(label_width_, traces::columns_of(row.label));
        for (std::size_t column = 0; column < widths_.size(); ++column) {
            widths_[column] = std::max(widths_[column], traces::columns_of(row.cells[column]) + 1);
        }
        rows_.push_back(std::move(row));
    }

    void add_heading(std::string heading) { rows_.push_back({std::move(heading)}); }

    [[nodiscard]] std::string text() const {
        std::string blocks;
        for (std::size_t first = 0, end = 0; first < widths_.size(); first = end) {
            std::size_t used = label_width_ + widths_[first];
            for (end = first + 1; end < widths_.size() && used + widths_[end] <= table_columns;
                 ++end) {
                used += widths_[end];
            }
            blocks += '\n';
            for (const Row& row : rows_) {
                blocks += row_text(row, first, end);
            }
        }
        return blocks;
    }

private:
    static constexpr std::size_t table_columns = 120;
    static constexpr std::size_t cell_columns_min = 12;
    static constexpr std::size_t cell_columns_max = 40;

    struct Row {
        std::string label;
        /// None in a heading.
        std::vector<std::string> cells;
    };

    static std::string fitted(std::string_view words) {
        const std::vector<std::string> lines = traces::wrap(words, cell_columns_max, 1);
        return lines.empty() ? "" : lines.front();
    }

    [[nodiscard]] std::string row_text(const Row& row, std::size_t first, std::size_t end) const {
        if (row.cells.empty()) {
            return '\n' + row.label + '\n';
        }
        std::string out =
            row.label + std::string(label_width_ - traces::columns_of(row.label), ' ');
        for (std::size_t column = first; column < end; ++column) {
            out.append(widths_[column] - traces::columns_of(row.cells[column]), ' ');
            out += row.cells[column];
        }
        out.erase(out.find_last_not_of(' ') + 1);
        return out.empty() ? out : out + '\n';
    }

    const std::vector<VariantResult>* results_;
    std::vector<std::size_t> widths_;
    std::size_t label_width_ = 0;
    std::vector<Row> rows_;
};

std::string seeds_cell(const scenarios::PropertyResult& property) {
    std::string violated = short_number(property.violations.occurrence.seeds);
    std::string lapsed = fmt::format("({})", short_number(property.lapses.occurrence.seeds));
    switch (property.promise.kind) {
        case scenarios::Promise::Kind::whole:
            return violated;
        case scenarios::Promise::Kind::part:
            return violated + ' ' + lapsed;
        case scenarios::Promise::Kind::not_applicable:
            return "n/a";
        default:
            return lapsed;
    }
}

std::string entities_cell(const scenarios::Breaches& breaches) {
    const Spread spread = spread_of(breaches.entities).value_or(Spread{});
    return spread.max == 0 ? "" : fmt::format("{}/{}/{}", spread.min, spread.median, spread.max);
}

void add_property_rows(VariantTable& table, const scenarios::Comparison& comparison) {
    const std::vector<std::size_t> shown = properties_for(Audience::people, comparison);
    if (!shown.empty()) {
        table.add_heading(
            "Seeds that violate it, or (in brackets) in which it lapses unpromised; below, "
            "entities as min/median/max");
    }
    for (const std::size_t index : shown) {
        table.add(properties::all_properties().at(index).name, [&](const VariantResult& result) {
            return seeds_cell(result.properties[index]);
        });
        table.add("  violated for", [&](const VariantResult& result) {
            return entities_cell(result.properties[index].violations);
        });
        table.add("  lapsed for", [&](const VariantResult& result) {
            return entities_cell(result.properties[index].lapses);
        });
    }
    if (const std::size_t others = properties::all_properties().size() - shown.size();
        others > 0 && comparison.rows.empty()) {
        table.add_heading(fmt::format("No seed violates {} {} {}",
                                      shown.empty() ? "any of the" : "the other", others,
                                      others == 1 ? "property" : "properties"));
    }
}

void add_figure_rows(VariantTable& table, const scenarios::Comparison& comparison) {
    const std::vector<std::string> names = figures_for(Audience::people, comparison);
    if (!names.empty()) {
        table.add_heading("The median seed; below, min-max where the seeds differ");
    }
    for (const std::string& name : names) {
        table.add(name, [&](const VariantResult& result) {
            const std::optional<Spread> spread = spread_of(result.figures.at(name));
            return spread ? short_number(spread->median) : "-";
        });
        table.add("", [&](const VariantResult& result) {
            const Spread spread = spread_of(result.figures.at(name)).value_or(Spread{});
            return spread.min == spread.max
                       ? ""
                       : short_number(spread.min) + '-' + short_number(spread.max);
        });
    }
}

}  // namespace

std::string comparison_text(const scenarios::Comparison& comparison) {
    VariantTable table(comparison.results);
    table.add("protocol",
              [](const VariantResult& result) { return result.variant.scenario.protocol->name; });
    table.add("profile", profile_of);
    for (std::size_t axis = 0; axis < comparison.axes.size(); ++axis) {
        table.add(comparison.axes[axis].path,
                  [&](const VariantResult& result) { return result.variant.values[axis]; });
    }
    add_property_rows(table, comparison);
    add_figure_rows(table, comparison);
    return line("{} ({})", comparison_title(comparison), seeds_phrase(comparison)) + table.text() +
           comparison_notes(comparison);
}

}  // namespace ghostsim::report
