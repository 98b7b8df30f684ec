#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include <ghostsim/traces/sequence/diagram.hpp>
#include <ghostsim/traces/sequence/labelled_lines.hpp>
#include <ghostsim/traces/sequence/legend.hpp>
#include <ghostsim/traces/sequence/symbols.hpp>

// A space-time diagram, with its story beside it. Each row has a band of the page to itself and its
// words to the right of all lifelines. So the arrows can be straight, and no word is ever hidden.

namespace ghostsim::traces::sequence {
namespace {

constexpr double story_width = 390;
constexpr LabelLimits story_limits{.font_size = 10, .width = story_width, .lines = 4};
constexpr LabelLimits verdict_limits{.font_size = 10, .width = story_width, .lines = 10};
constexpr LabelLimits time_limits{.font_size = 9, .width = 200, .lines = 1};

constexpr double padding = 5;
constexpr double row_padding = 2.5;
constexpr double lifelines_width = 680;
constexpr double column_width_min = 76;
constexpr double column_width_max = 150;
/// Room for the name of an arrow that ends on the last lifeline.
constexpr double right_margin = 105;
constexpr double loop_reach = 26;

class Layout {
public:
    explicit Layout(const Diagram& diagram)
        : diagram_(&diagram),
          column_width_(std::clamp(lifelines_width / std::max(1.0, column_count() - 1),
                                   column_width_min, column_width_max)),
          margin_(column_width_ / 2) {
        double time_width = 0;
        for (const Row& row : diagram.rows) {
            time_width =
                std::max(time_width, make_label(sim::format_time(row.t), time_limits).width);
        }
        time_left_ = (std::max(0.0, column_count() - 1) * column_width_) + right_margin;
        time_right_ = time_left_ + time_width;
        story_left_ = time_right_ + (2 * padding);
        right_ = story_left_ + story_width + (3 * padding);
    }

    std::string draw() && {
        draw_heading();
        draw_names();
        draw_holdings();
        top_ = y_;
        y_ += 2 * padding;
        draw_story();
        if (diagram_->rows.empty()) {
            draw_paragraph(nothing_to_draw, 11, palette::plain);
        }
        y_ += 2 * padding;
        for (const Lifeline& lifeline : diagram_->lifelines) {
            draw_lifeline(lifeline);
        }
        draw_marks();
        draw_arrows();
        draw_names();
        return canvas_.dot();
    }

private:
    [[nodiscard]] double column_count() const {
        return static_cast<double>(diagram_->lifelines.size());
    }
    [[nodiscard]] bool has_lifeline(NodeId node) const {
        return diagram_->column_of(node) != no_column;
    }
    [[nodiscard]] double x_of(NodeId node) const {
        return static_cast<double>(diagram_->column_of(node)) * column_width_;
    }
    [[nodiscard]] Spot spot_of(std::size_t row) const {
        return {x_of(diagram_->rows[row].node), row_ys_[row]};
    }
    /// 1 if the row's peer is to the right, -1 if to the left.
    [[nodiscard]] double side_of(const Row& row) const {
        return has_lifeline(row.peer) && x_of(row.peer) < x_of(row.node) ? -1 : 1;
    }

    void draw_left_aligned(Spot top_left, Label label, std::string_view colour,
                           bool is_bold = false) {
        label.alignment = Alignment::left;
        canvas_.text(
            Box::between(top_left, {top_left.x + label.width, top_left.y + label.height()}), label,
            colour, is_bold);
    }

    /// Across the page.
    void draw_paragraph(std::string_view text, double font_size, const palette::Colours& colours,
                        bool is_bold = false) {
        if (text.empty()) {
            return;
        }
        constexpr double bold_widening = 1.13;
        const double widening = is_bold ? bold_widening : 1;
        const double width = right_ + margin_ - (3 * padding) - font_size;
        Label label = make_label(text, {font_size, width / widening, 8});
        label.width *= widening;
        const bool is_boxed = !colours.fill.empty();
        const double inset = is_boxed ? padding : 0;
        const double bottom = y_ + label.height() + (2 * inset);
        if (is_boxed) {
            canvas_.shape(Box::between({-margin_, y_}, {right_, bottom}), colours);
        }
        draw_left_aligned({padding - margin_, y_ + inset}, label, colours.text, is_bold);
        y_ = bottom + padding;
    }

    void draw_heading() {
        draw_paragraph(diagram_->title, 16, {.text = palette::ink}, true);
        draw_paragraph(diagram_->headline, 12, palette::violation);
        draw_paragraph(diagram_->cut, 10, palette::buffer);
        draw_paragraph(diagram_->caption, 10, {.text = palette::faint_ink});
        y_ += draw_legend(canvas_, *diagram_, {-margin_, y_}, right_ + margin_) + (2 * padding);
    }

    void draw_names() {
        const double font_size = column_width_ > 100 ? 12 : 10;
        const LabelLimits limits{font_size, column_width_ - font_size, 3};
        std::vector<Label> labels;
        double height = 0;
        for (const Lifeline& lifeline : diagram_->lifelines) {
            labels.push_back(make_label(lifeline.name, limits));
            height = std::max(height, labels.back().height() + (1.5 * padding));
        }
        for (std::size_t column = 0; column < labels.size(); ++column) {
            const Label& label = labels[column];
            const Box box{{x_of(diagram_->lifelines[column].node), y_ + (height / 2)},
                          std::min(label.width + (4 * padding), column_width_),
                          height};
            canvas_.shape(box, {"#333333", "white", ""});
            canvas_.text(box, label, "white");
        }
        y_ += height;
    }

    void draw_holdings() {
        double bottom = y_;
        for (const Lifeline& lifeline : diagram_->lifelines) {
            Label label;
            for (const std::string& holding : lifeline.holdings) {
                label.append(make_label(holding, {9, column_width_ - (3 * padding), 3}));
            }
            if (!label.lines.empty()) {
                const Spot centre{x_of(lifeline.node), y_ + 2 + (label.height() / 2)};
                canvas_.text({centre, label.width, label.height()}, label, palette::faint_ink);
                bottom = std::max(bottom, y_ + label.height() + padding);
            }
        }
        y_ = bottom;
    }

    void draw_story() {
        std::string previous_time;
        for (const Row& row : diagram_->rows) {
            const bool is_verdict = row.mark == Mark::violation;
            const Label label = make_label(row.text, is_verdict ? verdict_limits : story_limits);
            std::string time = sim::format_time(row.t);
            const bool is_later = time != previous_time;
            y_ += is_later || is_verdict ? padding : 0;
            const double inset = is_verdict ? padding : row_padding;
            const double bottom = y_ + label.height() + (2 * inset);
            row_ys_.push_back((y_ + bottom) / 2);
            draw_band(row, bottom);
            const bool is_quiet = row.mark == Mark::none && row.other_end != no_row;
            draw_left_aligned({story_left_, y_ + inset}, label,
                              is_quiet ? palette::faint_ink : colours_of(row.mark).text);
            if (is_later) {
                const Label stamp = make_label(time, time_limits);
                canvas_.text({{time_right_ - (stamp.width / 2), row_ys_.back()},
                              stamp.width,
                              stamp.height()},
                             stamp, palette::faint_ink);
            }
            previous_time = std::move(time);
            y_ = bottom;
        }
    }

    /// Leads the eye from the lifeline to the words.
    void draw_band(const Row& row, double bottom) {
        if (row.mark == Mark::none) {
            return;
        }
        const bool is_verdict = row.mark == Mark::violation;
        const double left = has_lifeline(row.node) && !is_verdict ? x_of(row.node) : -margin_;
        const palette::Colours& colours = colours_of(row.mark);
        canvas_.shape(Box::between({left, y_ + 0.5}, {right_, bottom - 0.5}),
                      {colours.fill, is_verdict ? colours.line : "none", ""});
    }

    /// Calls `draw` for each stretch of the lifeline over which `key` stays the same.
    void for_each_stretch(const Lifeline& lifeline, auto key, auto draw) const {
        double top = top_;
        for (std::size_t index = 0; index < lifeline.shades.size(); ++index) {
            const Shade& shade = lifeline.shades[index];
            const bool is_last = index + 1 == lifeline.shades.size();
            if (is_last || key(shade) != key(lifeline.shades[index + 1])) {
                const double bottom = is_last ? y_ : row_ys_[index];
                draw(shade, Spot{x_of(lifeline.node), top}, bottom);
                top = bottom;
            }
        }
    }

    void draw_lifeline(const Lifeline& lifeline) {
        for_each_stretch(
            lifeline, [](const Shade& shade) { return std::pair(shade.role, shade.health); },
            [this](const Shade& shade, Spot top, double bottom) {
                draw_role(canvas_, shade.role, shade.health, top, bottom);
            });
        const auto draw_strips = [&](bool Shade::* is_drawn, auto draw_strip) {
            for_each_stretch(
                lifeline, [is_drawn](const Shade& shade) { return shade.*is_drawn; },
                [&](const Shade& shade, Spot top, double bottom) {
                    if (shade.*is_drawn) {
                        draw_strip(canvas_, top, bottom);
                    }
                });
        };
        draw_strips(&Shade::is_storing, draw_storing);
        draw_strips(&Shade::is_cut_off, draw_cut_off);
        obstacles_.push_back(Box::between({x_of(lifeline.node) - lifeline_reach, top_},
                                          {x_of(lifeline.node) + lifeline_reach, y_}));
    }

    [[nodiscard]] Spot cross_of(std::size_t drop) const {
        return {spot_of(drop).x + (side_of(diagram_->rows[drop]) * column_width_ / 2),
                row_ys_[drop]};
    }

    void draw_marks() {
        for (std::size_t index = 0; index < diagram_->rows.size(); ++index) {
            const Row& row = diagram_->rows[index];
            std::set<NodeId> nodes{row.node};
            for (const auto& [from, to] : row.links) {
                nodes.insert({from, to});
            }
            std::erase_if(nodes, [this](NodeId node) { return !has_lifeline(node); });
            for (const NodeId node : nodes) {
                const Spot spot =
                    row.mark == Mark::drop ? cross_of(index) : Spot{x_of(node), row_ys_[index]};
                draw_mark(canvas_, row.mark, spot);
                obstacles_.push_back({spot, 10, 10});
            }
        }
    }

    /// The row in which the network drops a message that never arrives.
    [[nodiscard]] std::size_t loss_of(std::size_t send) const {
        const std::vector<Row>& rows = diagram_->rows;
        for (std::size_t index = send; index < rows.size() && !rows[send].is_paired; ++index) {
            if (rows[index].mark == Mark::drop && rows[index].arrow == rows[send].arrow) {
                return index;
            }
        }
        return no_row;
    }

    [[nodiscard]] LabelledLine arrow_from(std::size_t send) const {
        const Row& row = diagram_->rows[send];
        const Spot foot = spot_of(send);
        if (row.other_end == no_row) {
            if (const std::size_t loss = loss_of(send); loss != no_row) {
                return {{foot, cross_of(loss)}, lost_pen, row.label};
            }
            return {{foot, {foot.x + (side_of(row) * loose_reach(row)), foot.y + 8}},
                    loose_pen,
                    row.label};
        }
        const Pen& pen = row.is_overtaken ? overtaken_pen : arrow_pen;
        Spot tip = spot_of(row.other_end);
        const double clearance = diagram_->rows[row.other_end].mark == Mark::none ? padding : 8;
        const double side = tip.x < foot.x ? -1 : 1;
        if (tip.x == foot.x) {
            return {{foot, {foot.x + loop_reach, (foot.y + tip.y) / 2}, {tip.x + clearance, tip.y}},
                    pen,
                    row.label};
        }
        tip.x -= side * clearance;
        return {{foot, tip}, pen, row.label};
    }

    /// Most of the way to the peer's lifeline.
    [[nodiscard]] double loose_reach(const Row& row) const {
        const bool is_apart = has_lifeline(row.peer) && row.peer != row.node;
        return is_apart ? std::abs(x_of(row.peer) - x_of(row.node)) - (column_width_ / 4)
                        : std::min(right_margin, column_width_ * 3 / 4) - padding;
    }

    void draw_arrows() {
        std::vector<LabelledLine> lines;
        std::set<std::size_t> losses;
        for (std::size_t index = 0; index < diagram_->rows.size(); ++index) {
            const Row& row = diagram_->rows[index];
            if (!has_lifeline(row.node)) {
                continue;
            }
            const Spot spot = spot_of(index);
            if (row.kind == Row::Kind::send) {
                // The dot tells an arrow that leaves here from one that only passes.
                canvas_.shape({spot, 6, 6}, {palette::ink, "white", ""}, "circle");
                lines.push_back(arrow_from(index));
                losses.insert(loss_of(index));
            } else if (row.kind == Row::Kind::receive && row.other_end == no_row) {
                const double side = side_of(row);
                lines.push_back({{{spot.x + (side * loose_reach(row)), spot.y - 8},
                                  {spot.x + (side * padding), spot.y}},
                                 loose_pen,
                                 row.label});
            } else if (row.mark == Mark::drop && !losses.contains(index)) {
                lines.push_back({{spot, cross_of(index)}, lost_pen, ""});
            }
        }
        // Names stay between the margins, and between the lifelines' heads and feet.
        const double left = -margin_;
        const double right = time_left_;
        constexpr double far = 1e4;
        obstacles_.push_back(Box::between({left - far, top_}, {left, y_}));
        obstacles_.push_back(Box::between({right, top_}, {right + far, y_}));
        obstacles_.push_back(Box::between({left, top_ - far}, {right, top_}));
        // Those that matter most get the first choice of places.
        std::ranges::stable_partition(
            lines, [](const LabelledLine& line) { return line.pen.colour != arrow_pen.colour; });
        draw_labelled(canvas_, lines, std::move(obstacles_));
    }

    const Diagram* diagram_;
    double column_width_;
    /// To the left of the first lifeline, which is at 0.
    double margin_;
    double time_left_ = 0;
    double time_right_ = 0;
    double story_left_ = 0;
    double right_ = 0;
    /// Where the lifelines begin.
    double top_ = 0;
    /// Where the next thing goes.
    double y_ = 0;
    std::vector<double> row_ys_;
    std::vector<Box> obstacles_;
    Canvas canvas_;
};

}  // namespace

std::string to_dot(const Diagram& diagram) {
    return Layout(diagram).draw();
}

}  // namespace ghostsim::traces::sequence
