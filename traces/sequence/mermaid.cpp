#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ghostsim/model/input_error.hpp>
#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

// Mermaid's arrows are level. So an arrow stands where its message arrives, and a message that
// takes long has a note where it leaves.

namespace ghostsim::traces::sequence {
namespace {

constexpr std::size_t note_columns = 34;
constexpr std::size_t banner_columns = 70;

std::string mermaid_lines(std::string_view text, std::size_t columns, std::size_t lines_max) {
    std::vector<std::string> lines = wrap(text, columns, lines_max);
    lines.resize(std::max<std::size_t>(lines.size(), 1));
    std::ranges::transform(lines, lines.begin(), mermaid_text);
    return fmt::format("{}", fmt::join(lines, "<br/>"));
}

/// Mermaid has one kind of bar, so a real has two.
std::size_t bars_of(const Shade& shade) {
    if (shade.role == Role::real) {
        return 2;
    }
    return shade.role == Role::ghost ? 1 : 0;
}

class MermaidWriter {
public:
    explicit MermaidWriter(const Diagram& diagram)
        : diagram_(&diagram), bars_(diagram.lifelines.size()) {}

    std::string write() && {
        // Names are never ids: "end" and the like are keywords.
        for (std::size_t column = 0; column < bars_.size(); ++column) {
            add("participant n{} as {}", column,
                mermaid_lines(diagram_->lifelines[column].name, note_columns, 3));
        }
        if (bars_.empty()) {
            add("participant n0 as {}", "no node");
        }
        // Mermaid clips a title that is wider than the diagram.
        add_banner(diagram_->title);
        add_verdict(diagram_->headline);
        add_banner(diagram_->cut);
        add_banner(diagram_->caption);
        if (!diagram_->subject.empty()) {
            add_banner(fmt::format("Two bars mark the real of {}, and one bar a ghost.",
                                   diagram_->subject));
        }
        set_bars(0);
        for (std::size_t index = 0; index < diagram_->rows.size(); ++index) {
            add_row(index);
            set_bars(index + 1);
        }
        if (diagram_->rows.empty()) {
            add_banner(nothing_to_draw);
        }
        for (std::size_t column = 0; column < bars_.size(); ++column) {
            set_bars(column, 0);
        }
        return std::move(text_);
    }

private:
    template <class... Args>
    void add(fmt::format_string<Args...> format, Args&&... args) {
        text_ += fmt::format("    {}\n", fmt::format(format, std::forward<Args>(args)...));
    }

    [[nodiscard]] std::string everywhere() const {
        return bars_.size() > 1 ? fmt::format("n0,n{}", bars_.size() - 1) : "n0";
    }

    /// Mermaid widens a note over one lifeline to its text, but not one over several.
    [[nodiscard]] std::size_t columns_everywhere() const {
        constexpr std::size_t columns_per_lifeline = 24;
        return std::clamp(columns_per_lifeline * (std::max<std::size_t>(bars_.size(), 1) - 1),
                          columns_per_lifeline, banner_columns);
    }

    void add_banner(std::string_view text) {
        if (!text.empty()) {
            add("Note over {}: {}", everywhere(), mermaid_lines(text, columns_everywhere(), 16));
        }
    }

    void add_verdict(std::string_view text) {
        if (!text.empty()) {
            add("rect rgba(255, 0, 0, 0.25)");
            add_banner(text);
            add("end");
        }
    }

    void set_bars(std::size_t column, std::size_t count) {
        for (; bars_[column] < count; ++bars_[column]) {
            add("activate n{}", column);
        }
        for (; bars_[column] > count; --bars_[column]) {
            add("deactivate n{}", column);
        }
    }

    void set_bars(std::size_t row) {
        for (std::size_t column = 0; column < bars_.size(); ++column) {
            set_bars(column, bars_of(diagram_->lifelines[column].shades[row]));
        }
    }

    void add_row(std::size_t index) {
        const Row& row = diagram_->rows[index];
        if (row.kind == Row::Kind::send && !diagram_->needs_own_row(index)) {
            return;
        }
        const std::size_t column = diagram_->column_of(row.node);
        const std::size_t peer = diagram_->column_of(row.peer);
        const std::string time = sim::format_time(row.t);
        const auto stamped = [&, is_later =
                                     std::exchange(time_, time) != time](std::string_view text) {
            return is_later ? fmt::format("({}) {}", time, text) : std::string(text);
        };
        const std::string words = mermaid_lines(stamped(row.text), note_columns, 6);
        if (row.mark == Mark::violation) {
            add_verdict(row.text);
        } else if (column == no_column) {
            add_banner(stamped(row.text));
        } else if (row.kind == Row::Kind::receive && row.other_end != no_row) {
            add("n{}->>n{}: {}", peer, column,
                mermaid_lines(stamped(arrow_words(row)), note_columns, 6));
        } else if (peer != no_column && row.kind == Row::Kind::send && !row.is_paired &&
                   !row.remark.empty()) {
            add("n{}--xn{}: {}", column, peer, words);
        } else {
            add("Note over n{}: {}", column, words);
        }
    }

    /// The arrow says who sends and who receives.
    [[nodiscard]] std::string arrow_words(const Row& row) const {
        if (!row.remark.empty()) {
            return row.text;
        }
        std::string words = row.load;
        if (diagram_->needs_own_row(row.other_end)) {
            words += ", sent at " + sim::format_time(diagram_->rows[row.other_end].t);
        }
        return words;
    }

    const Diagram* diagram_;
    std::vector<std::size_t> bars_;
    std::string time_;
    std::string text_ = "sequenceDiagram\n";
};

}  // namespace

Picture mermaid_picture(const Trace& trace, const RenderOptions& options) {
    for (std::size_t row_limit = rows_max;;) {
        const Diagram diagram = readable_diagram(trace, options, row_limit);
        std::string text = MermaidWriter(diagram).write();
        if (text.size() <= mermaid_size_max) {
            return {std::move(text), diagram.cut};
        }
        if (diagram.rows.size() <= 1) {
            throw InputError(
                "the names alone are more than Mermaid draws. Choose a part with --entity, --node "
                "or --message");
        }
        row_limit =
            std::max<std::size_t>(1, diagram.rows.size() * mermaid_size_max / text.size() * 9 / 10);
    }
}

}  // namespace ghostsim::traces::sequence
