#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/core.h>

#include <ghostsim/traces/sequence/canvas.hpp>
#include <ghostsim/traces/sequence/diagram.hpp>

// Each row has a band of the page to itself, so labels cannot overlap. An arrow stays in its band
// until it nears the receiver, and only then slants. So it crosses few labels on its way, and where
// it crosses another arrow into the same node, one of the two has overtaken the other.

namespace ghostsim::traces::sequence {
namespace {

constexpr LabelLimits message_limits{.font_size = 11, .width = 215, .lines = 3};
constexpr LabelLimits reminder_limits{.font_size = 9, .width = 200, .lines = 2};
constexpr LabelLimits note_limits{.font_size = 10, .width = 200, .lines = 5};
constexpr LabelLimits name_limits{.font_size = 14, .width = 170, .lines = 3};
constexpr LabelLimits holding_limits{.font_size = 10, .width = 180, .lines = 3};
constexpr LabelLimits time_limits{.font_size = 9, .width = 200, .lines = 1};
constexpr double banner_width = 520;
constexpr LabelLimits title_limits{.font_size = 16, .width = banner_width, .lines = 3};
constexpr LabelLimits banner_limits{.font_size = 11, .width = banner_width, .lines = 10};

constexpr double padding = 5;
constexpr double row_gap = 5;
constexpr double arrowhead_height = 8;
constexpr std::ptrdiff_t rows_followed_max = 6;
constexpr double slant_width = 95;
constexpr double landing_width = 12;
constexpr double level_width_min = 135;

constexpr palette::Colours bare_text{"white", "none", palette::ink};
constexpr palette::Colours faint_text{"white", "none", palette::faint_ink};
constexpr palette::Colours heading{"#333333", "#333333", "white"};

const palette::Colours& colours_of(Tone tone) {
    switch (tone) {
        case Tone::real:
            return palette::real;
        case Tone::ghost:
            return palette::ghost;
        case Tone::buffer:
            return palette::buffer;
        case Tone::fault:
            return palette::fault;
        case Tone::violation:
            return palette::violation;
        case Tone::plain:
            break;
    }
    return palette::plain;
}

Box padded(const Label& label, Spot centre) {
    return {centre, label.width + (2 * padding), label.height() + padding};
}

/// Whether a line that runs downwards passes through the box.
bool crosses(Spot from, Spot to, const Box& box) {
    const double top = std::max(from.y, box.centre.y - (box.height / 2));
    const double bottom = std::min(to.y, box.centre.y + (box.height / 2));
    if (top >= bottom) {
        return false;
    }
    const double x_top = std::lerp(from.x, to.x, (top - from.y) / (to.y - from.y));
    const double x_bottom = std::lerp(from.x, to.x, (bottom - from.y) / (to.y - from.y));
    return std::max(x_top, x_bottom) > box.centre.x - box.width / 2 &&
           std::min(x_top, x_bottom) < box.centre.x + box.width / 2;
}

class Layout {
public:
    explicit Layout(const Diagram& diagram) : diagram_(&diagram) {
        for (const Lifeline& lifeline : diagram.lifelines) {
            columns_.emplace(lifeline.node, columns_.size());
        }
        bands_.reserve(diagram.rows.size());
        for (const Row& row : diagram.rows) {
            bands_.push_back({.row = &row});
        }
        pair_arrow_ends();
        for (Band& band : bands_) {
            band.label = label_of(band);
            if (!is_banner(*band.row)) {
                level_width_ = std::max(level_width_, band.label.width + (3 * padding));
            }
        }
    }

    std::string draw() && {
        draw_banner(diagram_->title, title_limits, bare_text, true);
        draw_banner(diagram_->caption, banner_limits, faint_text);
        draw_banner(diagram_->cut_before, banner_limits, palette::buffer);
        // Also up here, since the end of a picture that had to be cut is far away.
        draw_banner(diagram_->cut_after, banner_limits, palette::buffer);
        y_ += row_gap;
        const double top = y_;
        draw_names();
        draw_holdings();
        place_bands();
        if (bands_.empty()) {
            draw_banner("Nothing happens here that this view draws.", banner_limits,
                        palette::plain);
        }
        for (const Lifeline& lifeline : diagram_->lifelines) {
            const double x = x_of(lifeline.node);
            canvas_.line({{x, top + padding}, {x, y_ + padding}}, Stroke::lifeline);
        }
        draw_arrows();
        draw_notes();
        draw_times();
        draw_names();
        draw_banner(diagram_->cut_after, banner_limits, palette::buffer);
        return canvas_.dot();
    }

private:
    struct Band {
        const Row* row = nullptr;
        const Band* other_end = nullptr;
        Label label;
        /// Of the arrow's end, or the note's middle.
        double y = 0;
    };

    [[nodiscard]] double column_width() const { return level_width_ + slant_width; }
    [[nodiscard]] double x_of(NodeId node) const {
        return static_cast<double>(columns_.at(node)) * column_width();
    }
    [[nodiscard]] double right_edge() const {
        return columns_.empty() ? 0 : x_of(diagram_->lifelines.back().node);
    }
    [[nodiscard]] const std::string& name_of(NodeId node) const {
        return diagram_->lifelines.at(columns_.at(node)).name;
    }
    static bool is_banner(const Row& row) {
        return row.node == no_node || row.tone == Tone::violation;
    }

    static bool is_arrowhead(const Band& band) {
        return band.row->kind == Row::Kind::receive && band.other_end != nullptr;
    }

    void pair_arrow_ends() {
        std::map<std::size_t, Band*> sends;
        for (Band& band : bands_) {
            if (band.row->kind == Row::Kind::send) {
                sends[band.row->arrow] = &band;
            } else if (band.row->kind == Row::Kind::receive && sends.contains(band.row->arrow)) {
                band.other_end = sends[band.row->arrow];
                sends[band.row->arrow]->other_end = &band;
            }
        }
    }

    /// What the arrow itself cannot show about its ends.
    [[nodiscard]] std::string remark_on_ends(const Band& band) const {
        const Row& row = *band.row;
        const std::string peer = row.peer == no_node ? "someone" : name_of(row.peer);
        if (band.other_end != nullptr) {
            const bool is_diverted = row.peer != no_node && band.other_end->row->node != row.peer;
            return is_diverted ? fmt::format("addressed to {}", peer) : "";
        }
        if (row.kind == Row::Kind::send) {
            return fmt::format("to {}, {}", peer,
                               row.is_paired ? "received later" : "not received");
        }
        return fmt::format("from {}{}", peer, row.is_paired ? ", sent earlier" : "");
    }

    [[nodiscard]] Label label_of(const Band& band) const {
        const Row& row = *band.row;
        if (row.kind == Row::Kind::note) {
            return make_label(row.text, is_banner(row) ? banner_limits : note_limits);
        }
        if (is_arrowhead(band)) {
            // The eye loses a long arrow among others, so its name is repeated where it lands.
            return &band - band.other_end > rows_followed_max
                       ? make_label(fmt::format("{} from {}", row.text,
                                                name_of(band.other_end->row->node)),
                                    reminder_limits)
                       : Label{};
        }
        Label label = make_label(row.text, message_limits);
        for (const std::string& remark : {row.aside, remark_on_ends(band)}) {
            if (!remark.empty()) {
                label.append(make_label(fmt::format("({})", remark), message_limits));
            }
        }
        return label;
    }

    void draw_text(const Box& box, const Label& label, const palette::Colours& colours,
                   bool is_bold = false) {
        canvas_.text(box, label, colours, is_bold);
        left_edge_ = std::min(left_edge_, box.centre.x - (box.width / 2));
    }

    void draw_banner(std::string_view text, const LabelLimits& limits,
                     const palette::Colours& colours, bool is_bold = false) {
        if (!text.empty()) {
            const Label label = make_label(text, limits);
            Box box = padded(label, {right_edge() / 2, y_});
            box.centre.y += box.height / 2;
            canvas_.text(box, label, colours, is_bold);
            y_ += box.height + row_gap;
        }
    }

    void draw_names() {
        double height = 0;
        for (const Lifeline& lifeline : diagram_->lifelines) {
            const Label label = make_label(lifeline.name, name_limits);
            const double box_height = label.height() + (2 * padding);
            draw_text({{x_of(lifeline.node), y_ + (box_height / 2)},
                       (label.width * 1.1) + (4 * padding),
                       box_height},
                      label, heading, true);
            height = std::max(height, box_height);
        }
        y_ += height + row_gap;
    }

    void draw_holdings() {
        double bottom = y_;
        for (const Lifeline& lifeline : diagram_->lifelines) {
            double y = y_;
            for (const Note& holding : lifeline.holdings) {
                const Label label = make_label(holding.text, holding_limits);
                Box box = padded(label, {x_of(lifeline.node), y});
                box.centre.y += box.height / 2;
                draw_text(box, label, colours_of(holding.tone));
                y += box.height + row_gap;
            }
            bottom = std::max(bottom, y);
        }
        y_ = bottom + row_gap;
    }

    void place_bands() {
        for (Band& band : bands_) {
            if (band.row->kind == Row::Kind::note) {
                const double margin = is_banner(*band.row) ? 2 * row_gap : 0;
                const double height = padded(band.label, {}).height + (2 * margin);
                band.y = y_ + height / 2;
                y_ += height + row_gap;
            } else if (is_arrowhead(band)) {
                const double height = std::max(band.label.height(), arrowhead_height);
                band.y = y_ + height / 2;
                y_ += height + row_gap / 2;
            } else {
                band.y = y_ + band.label.height() + 2;
                y_ = band.y + row_gap;
            }
        }
    }

    /// 1 if the arrow leaves or meets the lifeline on its right, -1 on its left.
    [[nodiscard]] double side_of(const Band& band) const {
        const Row& row = *band.row;
        const NodeId other = band.other_end != nullptr ? band.other_end->row->node : row.peer;
        return other != no_node && x_of(other) < x_of(row.node) ? -1 : 1;
    }

    void draw_beside(Spot spot, double side, Label label, const palette::Colours& colours) {
        label.alignment = side > 0 ? Alignment::left : Alignment::right;
        spot.x += side * (padding + label.width / 2);
        draw_text({spot, label.width, label.height()}, label, colours);
    }

    void draw_arrows() {
        for (const Band& band : bands_) {
            if (band.row->kind == Row::Kind::note || band.label.lines.empty()) {
                continue;
            }
            const double side = side_of(band);
            const Spot foot{x_of(band.row->node), band.y};
            if (is_arrowhead(band)) {
                draw_beside(foot, -side, band.label, faint_text);
                continue;
            }
            const Spot knee{foot.x + (side * level_width_), band.y};
            if (band.other_end != nullptr) {
                const Spot tip{x_of(band.other_end->row->node), band.other_end->y};
                const Spot bend =
                    tip.x == foot.x ? knee : Spot{tip.x - (side * slant_width), band.y};
                // A steep arrowhead would vanish into the lifeline.
                const Spot landing{tip.x + std::copysign(landing_width, bend.x - tip.x), tip.y};
                canvas_.line({foot, bend, landing, tip}, Stroke::arrow);
                slants_.emplace_back(bend, landing);
            } else if (band.row->kind == Row::Kind::send) {
                canvas_.line({foot, knee}, Stroke::loose_arrow);
            } else {
                canvas_.line({knee, foot}, Stroke::loose_arrow);
            }
            draw_beside({foot.x, band.y - 1.5 - (band.label.height() / 2)}, side, band.label,
                        bare_text);
        }
    }

    /// Beside the lifeline, on the side where it hides fewer arrows, or else towards the middle.
    [[nodiscard]] Box note_box(const Band& band) const {
        const double x = x_of(band.row->node);
        const double inward = x > 0 && x >= right_edge() ? -1 : 1;
        Box inner = padded(band.label, {x, band.y});
        Box outer = inner;
        inner.centre.x += inward * inner.width / 2;
        outer.centre.x -= inward * outer.width / 2;
        const auto hidden_by = [this](const Box& box) {
            return std::ranges::count_if(slants_, [&box](const auto& slant) {
                return crosses(slant.first, slant.second, box);
            });
        };
        return hidden_by(outer) < hidden_by(inner) ? outer : inner;
    }

    void draw_notes() {
        for (const Band& band : bands_) {
            const Row& row = *band.row;
            if (row.kind != Row::Kind::note) {
                continue;
            }
            if (!is_banner(row)) {
                draw_text(note_box(band), band.label, colours_of(row.tone));
                continue;
            }
            Box box = padded(band.label, {right_edge() / 2, band.y});
            if (row.node != no_node) {
                // Over its node's lifeline, without making the page wider than need be.
                const double reach =
                    std::max(0.0, ((right_edge() - box.width) / 2) + (4 * padding));
                box.centre.x =
                    std::clamp(x_of(row.node), box.centre.x - reach, box.centre.x + reach);
            }
            box.height += padding;
            draw_text(box, band.label, colours_of(row.tone));
        }
    }

    void draw_times() {
        std::string previous;
        double free_from = 0;
        for (const Band& band : bands_) {
            const std::string time = sim::format_time(band.row->t);
            const Label label = make_label(time, time_limits);
            if (time != previous && band.y - label.height() / 2 >= free_from) {
                const Spot centre{left_edge_ - (2 * padding) - (label.width / 2), band.y};
                canvas_.text({centre, label.width, label.height()}, label, faint_text);
                previous = time;
                free_from = band.y + label.height() / 2;
            }
        }
    }

    const Diagram* diagram_;
    std::map<NodeId, std::size_t> columns_;
    std::vector<Band> bands_;
    std::vector<std::pair<Spot, Spot>> slants_;
    double level_width_ = level_width_min;
    double left_edge_ = 0;
    /// Where the next thing goes.
    double y_ = 0;
    Canvas canvas_;
};

}  // namespace

std::string to_dot(const Diagram& diagram) {
    return Layout(diagram).draw();
}

}  // namespace ghostsim::traces::sequence
