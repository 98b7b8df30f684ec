#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

// The drawing is ASCII, since terminals disagree on the width of box-drawing characters. Names
// stand only above it and to its right.

namespace ghostsim::traces::sequence {
namespace {

constexpr std::size_t page_columns = 100;
constexpr std::size_t story_columns_min = 50;
constexpr std::size_t name_columns_max = 12;
constexpr std::size_t lane_columns_min = 5;

/// A character of the drawing, and what the legend says of it.
using Sign = std::pair<char, std::string_view>;

Sign sign_of(const Shade& shade) {
    if (shade.health != Health::running) {
        return shade.health == Health::down ? Sign{'.', "down"} : Sign{'z', "stands still"};
    }
    constexpr std::array<char, 4> by_role{'|', '#', ':', 'I'};
    return {by_role.at(index_of(shade.role)), name_of(shade.role)};
}

Sign sign_of(Mark mark) {
    switch (mark) {
        case Mark::store:
            return {'v', "stored"};
        case Mark::replay:
            return {'^', "replayed"};
        case Mark::drop:
            return {'x', "dropped"};
        case Mark::resend:
            return {'r', "resent"};
        case Mark::fault:
            return {'?', "trouble"};
        case Mark::crash:
            return {'X', "process ends"};
        case Mark::violation:
            return {'!', "violation"};
        default:
            return {'*', ""};
    }
}

std::string padded(std::string_view text, std::size_t columns) {
    return std::string(text) + std::string(columns - std::min(columns, columns_of(text)), ' ');
}

class Typist {
public:
    explicit Typist(const Diagram& diagram) : diagram_(&diagram) {
        for (const Row& row : diagram.rows) {
            time_columns_ = std::max(time_columns_, sim::format_time(row.t).size());
        }
        for (const Lifeline& lifeline : diagram.lifelines) {
            names_.push_back(wrap(lifeline.name, name_columns_max, 3));
            std::size_t columns = lane_columns_min;
            for (const std::string& line : names_.back()) {
                columns = std::max(columns, columns_of(line) + 2);
            }
            lanes_.push_back(drawing_columns_);
            drawing_columns_ += columns;
        }
    }

    std::string type() && {
        type_names();
        type_line("", lifelines_above(0), "");
        for (std::size_t index = 0; index < diagram_->rows.size(); ++index) {
            if (diagram_->rows[index].kind != Row::Kind::send || diagram_->needs_own_row(index)) {
                type_row(index);
            }
        }
        if (diagram_->rows.empty()) {
            type_paragraph(nothing_to_draw);
        }
        // The legend is known only now.
        const std::string body = std::exchange(text_, "");
        for (const std::string& paragraph :
             {diagram_->title, diagram_->headline, diagram_->cut, diagram_->caption}) {
            type_paragraph(paragraph);
        }
        type_legend();
        return text_ + '\n' + body;
    }

private:
    void type_legend() {
        const std::string& subject = diagram_->subject;
        std::string line = subject.empty()
                               ? "Legend:"
                               : wrap("Legend for " + subject, page_columns / 2, 1).front() + ":";
        bool has_entries = false;
        for (const auto& [sign, words] : signs_) {
            if (words.empty()) {
                continue;
            }
            const std::string entry = fmt::format("   {} {}", sign, words);
            if (columns_of(line + entry) > page_columns) {
                text_ += std::exchange(line, "") + '\n';
            }
            line += entry;
            has_entries = true;
        }
        text_ += has_entries ? line + '\n' : "";
    }

    char use(Sign sign) {
        signs_.insert(sign);
        return sign.first;
    }

    void type_paragraph(std::string_view paragraph) {
        for (const std::string& line : wrap(paragraph, page_columns, 12)) {
            text_ += line + '\n';
        }
    }

    void type_line(std::string_view time, std::string_view drawing, std::string_view words) {
        std::string line = fmt::format("{:>{}}  {}{}", time, time_columns_,
                                       padded(drawing, drawing_columns_), words);
        line.erase(line.find_last_not_of(' ') + 1);
        text_ += line + '\n';
    }

    void type_names() {
        for (std::size_t depth = 0;; ++depth) {
            std::string line;
            for (std::size_t column = 0; column < names_.size(); ++column) {
                if (depth < names_[column].size()) {
                    line = padded(line, lanes_[column]) + names_[column][depth];
                }
            }
            if (line.empty()) {
                return;
            }
            type_line("", line, "");
        }
    }

    std::string lifelines_above(std::size_t row) {
        std::string drawing(drawing_columns_, ' ');
        for (std::size_t column = 0; column < lanes_.size(); ++column) {
            const Shade& shade = diagram_->lifelines[column].shades[row];
            drawing[lanes_[column]] = use(sign_of(shade));
            if (shade.is_cut_off) {
                drawing[lanes_[column] + 1] = use({'/', "a link is held or cut"});
            }
        }
        return drawing;
    }

    void draw_arrow(std::string& drawing, const Row& row) {
        const std::size_t here = lanes_[diagram_->column_of(row.node)];
        const std::size_t peer = diagram_->column_of(row.peer);
        const bool is_left = peer != no_column && lanes_[peer] < here;
        if (row.kind == Row::Kind::send) {
            use({'o', "leaves, to arrive later or never"});
            drawing.replace(is_left ? here - 2 : here, 3, is_left ? "<-o" : "o->");
            return;
        }
        if (row.other_end == no_row || lanes_[peer] == here) {
            drawing.replace(is_left ? here - 2 : here + 1, 2, is_left ? "->" : "<-");
            return;
        }
        const char shaft = row.is_overtaken ? use({'=', "overtaken"}) : '-';
        const std::size_t left = std::min(here, lanes_[peer]) + 1;
        const std::size_t right = std::max(here, lanes_[peer]) - 1;
        drawing.replace(left, right - left + 1, right - left + 1, shaft);
        drawing[is_left ? right : left] = is_left ? '>' : '<';
    }

    void type_row(std::size_t index) {
        const Row& row = diagram_->rows[index];
        std::string drawing = lifelines_above(index + 1);
        std::string words = row.text;
        if (const std::size_t column = diagram_->column_of(row.node); column != no_column) {
            if (row.kind != Row::Kind::note) {
                draw_arrow(drawing, row);
            }
            if (row.mark != Mark::none && row.mark != Mark::real && row.mark != Mark::ghost) {
                drawing[lanes_[column]] = use(sign_of(row.mark));
            }
        }
        if (row.kind == Row::Kind::receive && row.other_end != no_row &&
            diagram_->needs_own_row(row.other_end)) {
            words +=
                fmt::format(" (sent at {})", sim::format_time(diagram_->rows[row.other_end].t));
        }
        std::string time = sim::format_time(row.t);
        if (time == std::exchange(time_, time)) {
            time.clear();
        }
        const std::size_t used = time_columns_ + 2 + drawing_columns_;
        const std::size_t columns =
            std::max(story_columns_min, page_columns - std::min(page_columns, used));
        std::string_view indent;
        for (const std::string& line : wrap(words, columns - 2, 10)) {
            type_line(std::exchange(time, ""), drawing, fmt::format("{}{}", indent, line));
            drawing = lifelines_above(index + 1);
            indent = "  ";
        }
    }

    const Diagram* diagram_;
    /// By lifeline: the lines of its name, and its place in the drawing.
    std::vector<std::vector<std::string>> names_;
    std::vector<std::size_t> lanes_;
    std::size_t time_columns_ = 1;
    std::size_t drawing_columns_ = 0;
    std::map<char, std::string_view> signs_;
    std::string time_;
    std::string text_;
};

}  // namespace

std::string to_text(const Diagram& diagram) {
    return Typist(diagram).type();
}

}  // namespace ghostsim::traces::sequence
