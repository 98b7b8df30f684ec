#include <algorithm>
#include <array>
#include <vector>

#include <fmt/format.h>

#include <ghostsim/properties/property_names.hpp>
#include <ghostsim/scenarios/protocols.hpp>
#include <ghostsim/scenarios/report/comparison_parts.hpp>
#include <ghostsim/scenarios/report/comparison_report.hpp>
#include <ghostsim/scenarios/report/wording.hpp>
#include <ghostsim/traces/palette.hpp>

namespace ghostsim::report {
namespace {

namespace palette = traces::palette;

struct ChartBar {
    std::optional<Spread> spread;
    /// In place of a bar.
    std::string_view remark = "no samples";
};

/// One small multiple, with a bar for each variant.
struct ChartPanel {
    std::string title;
    std::vector<ChartBar> bars;
};

std::string svg_words(std::string_view raw, std::size_t columns) {
    std::string escaped;
    for (const std::string& part : traces::wrap(raw, columns, 1)) {
        for (const char letter : part) {
            const bool is_markup = letter == '<' || letter == '>' || letter == '&';
            escaped += is_markup ? fmt::format("&#{};", int{letter}) : std::string(1, letter);
        }
    }
    return escaped;
}

ChartBar breach_bar(const scenarios::PropertyResult& property, bool is_of_lapses) {
    const scenarios::Promise& promise = property.promise;
    const bool can_lapse = promise.kind != scenarios::Promise::Kind::whole &&
                           promise.kind != scenarios::Promise::Kind::not_applicable;
    if (is_of_lapses ? !can_lapse : !promise.is_made()) {
        return {std::nullopt, name_of(promise.kind)};
    }
    return {spread_of((is_of_lapses ? property.lapses : property.violations).entities)};
}

std::vector<ChartPanel> chart_panels(const scenarios::Comparison& comparison) {
    std::vector<ChartPanel> panels;
    for (const std::string& name : figures_for(Audience::people, comparison)) {
        ChartPanel& panel = panels.emplace_back(ChartPanel{name});
        for (const scenarios::VariantResult& result : comparison.results) {
            panel.bars.push_back({spread_of(result.figures.at(name))});
        }
    }
    const auto add = [&](std::size_t index, bool is_of_lapses) {
        ChartPanel panel{fmt::format("{}: {}", properties::all_properties().at(index).name,
                                     is_of_lapses ? "lapses" : "violations")};
        for (const scenarios::VariantResult& result : comparison.results) {
            panel.bars.push_back(breach_bar(result.properties[index], is_of_lapses));
        }
        const auto is_long = [](const ChartBar& bar) { return bar.spread && bar.spread->max > 0; };
        if (std::ranges::any_of(panel.bars, is_long) ||
            (!is_of_lapses && !comparison.rows.empty())) {
            panels.push_back(std::move(panel));
        }
    };
    for (const std::size_t index : properties_for(Audience::people, comparison)) {
        add(index, false);
        add(index, true);
    }
    return panels;
}

/// Lays the panels out in rows, each of which begins with the variants' names.
class ChartSheet {
public:
    explicit ChartSheet(const scenarios::Comparison& comparison)
        : comparison_(&comparison), panels_(chart_panels(comparison)) {
        std::size_t columns = 0;
        for (const scenarios::VariantResult& result : comparison.results) {
            std::string label =
                fmt::format("{} {}", result.variant.scenario.protocol->name, profile_of(result));
            for (const std::string& value : result.variant.values) {
                label += ", " + value;
            }
            columns = std::max(columns, traces::columns_of(printable(label)));
            labels_.push_back(svg_words(label, label_columns_max));
        }
        left_ = margin + (std::min(columns, label_columns_max) * letter_width) + margin;
    }

    std::string draw() {
        const std::size_t row_height = (labels_.size() * pitch) + panel_heading;
        const std::size_t rows = (panels_.size() + panels_per_row - 1) / panels_per_row;
        const std::size_t width =
            left_ + (std::clamp<std::size_t>(panels_.size(), 3, panels_per_row) * panel_width);
        svg_ = fmt::format(
            R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}" )"
            R"(font-family="Helvetica, Arial, sans-serif" font-size="12">)"
            "\n"
            R"(<rect width="{0}" height="{1}" fill="white"/>)"
            "\n",
            width, sheet_heading + (rows * row_height));
        draw_heading((width - margin) / letter_width);
        for (std::size_t index = 0; index < panels_.size(); ++index) {
            const std::size_t top = sheet_heading + (index / panels_per_row * row_height);
            if (index % panels_per_row == 0) {
                draw_labels(top);
            }
            draw_panel(panels_[index], left_ + (index % panels_per_row * panel_width), top);
        }
        return svg_ + "</svg>\n";
    }

private:
    static constexpr std::size_t margin = 12;
    static constexpr std::size_t letter_width = 7;
    static constexpr std::size_t label_columns_max = 48;
    static constexpr std::size_t sheet_heading = 84;
    static constexpr std::size_t panel_heading = 40;
    static constexpr std::size_t panels_per_row = 4;
    static constexpr std::size_t panel_width = 250;
    static constexpr std::size_t bar_length_max = 124;
    static constexpr std::size_t pitch = 18;

    static std::size_t baseline(std::size_t top, std::size_t bar) {
        return top + ((bar + 1) * pitch) + 2;
    }

    void write(std::size_t x, std::size_t y, std::string_view colour, std::string_view style,
               std::string_view words) {
        svg_ += fmt::format(R"(<text x="{}" y="{}" fill="{}" {}>{}</text>)"
                            "\n",
                            x, y, colour, style, words);
    }

    void draw_heading(std::size_t columns) {
        std::string key =
            fmt::format("{}. A bar is the median seed; its line runs from the least to the most.",
                        seeds_phrase(*comparison_));
        for (const scenarios::SweepAxis& axis : comparison_->axes) {
            key += (&axis == &comparison_->axes.front() ? " Varied: " : ", ") + axis.path;
        }
        write(margin, 28, palette::ink, R"(font-size="16" font-weight="bold")",
              svg_words(comparison_title(*comparison_), columns * 2 / 3));
        write(margin, 48, palette::faint_ink, "", svg_words(key, columns));
    }

    void draw_labels(std::size_t top) {
        for (std::size_t bar = 0; bar < labels_.size(); ++bar) {
            write(left_ - margin, baseline(top, bar), palette::ink, R"(text-anchor="end")",
                  labels_[bar]);
        }
    }

    void draw_panel(const ChartPanel& panel, std::size_t x, std::size_t top) {
        write(x, top, palette::ink, R"(font-weight="bold")", panel.title);
        svg_ += fmt::format(R"(<path d="M{} {}v{}" stroke="{}"/>)"
                            "\n",
                            x, top + 7, panel.bars.size() * pitch, palette::plain.line);
        std::uint64_t most = 1;
        for (const ChartBar& bar : panel.bars) {
            most = std::max(most, bar.spread.value_or(Spread{}).max);
        }
        for (std::size_t index = 0; index < panel.bars.size(); ++index) {
            const ChartBar& bar = panel.bars[index];
            if (bar.spread) {
                draw_bar(*bar.spread, most, colours_of(index), x, baseline(top, index));
            } else {
                write(x + 6, baseline(top, index), palette::faint_ink, R"(font-style="italic")",
                      bar.remark);
            }
        }
    }

    void draw_bar(const Spread& spread, std::uint64_t most, const palette::Colours& colours,
                  std::size_t x, std::size_t y) {
        const auto length = [&](std::uint64_t value) { return value * bar_length_max / most; };
        svg_ += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="12" fill="{}" stroke="{}"/>)"
                            "\n",
                            x, y - 10, length(spread.median), colours.fill, colours.line);
        std::string words = short_number(spread.median);
        if (spread.min != spread.max) {
            svg_ +=
                fmt::format(R"(<path d="M{} {}v6m0 -3H{}m0 -3v6" fill="none" stroke="{}"/>)"
                            "\n",
                            x + length(spread.min), y - 7, x + length(spread.max), palette::ink);
            words += fmt::format(" ({}-{})", short_number(spread.min), short_number(spread.max));
        }
        write(x + length(spread.max) + 6, y, palette::ink, R"(font-size="11")", words);
    }

    /// By protocol.
    [[nodiscard]] palette::Colours colours_of(std::size_t variant) const {
        constexpr std::array cycle{palette::ghost, palette::real, palette::buffer, palette::fault};
        const auto protocols = scenarios::all_protocols();
        const auto place =
            std::ranges::find(protocols, comparison_->results[variant].variant.scenario.protocol);
        return cycle.at(static_cast<std::size_t>(place - protocols.begin()) % cycle.size());
    }

    const scenarios::Comparison* comparison_;
    std::vector<ChartPanel> panels_;
    std::vector<std::string> labels_;
    std::size_t left_ = 0;
    std::string svg_;
};

}  // namespace

std::string comparison_chart(const scenarios::Comparison& comparison) {
    return ChartSheet(comparison).draw();
}

}  // namespace ghostsim::report
