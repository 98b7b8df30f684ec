#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/format.h>

#include <ghostsim/traces/sequence/legend.hpp>
#include <ghostsim/traces/sequence/symbols.hpp>

namespace ghostsim::traces::sequence {
namespace {

class Legend {
public:
    Legend(Canvas& canvas, const Diagram& diagram, Spot top_left, double width)
        : canvas_(&canvas), diagram_(&diagram), corner_(top_left), next_(top_left), width_(width) {}

    double draw() && {
        explain_roles();
        explain_other_shades();
        explain_arrows();
        for (const auto& [mark, words] : {std::pair(Mark::store, "stored"),
                                          {Mark::replay, "replayed"},
                                          {Mark::drop, "dropped"},
                                          {Mark::resend, "resent"},
                                          {Mark::fault, "trouble"},
                                          {Mark::crash, "process ends"},
                                          {Mark::violation, "violation"}}) {
            if (std::ranges::count(diagram_->rows, mark, &Row::mark) > 0) {
                draw_mark(*canvas_, mark, add_entry(words));
            }
        }
        return next_.x > corner_.x ? next_.y + line_height - corner_.y : 0;
    }

private:
    static constexpr double line_height = 22;
    static constexpr double symbol_width = 26;
    static constexpr double sample_reach = 7;

    [[nodiscard]] bool has_shade(const std::function<bool(const Shade&)>& is_meant) const {
        return std::ranges::any_of(diagram_->lifelines, [&is_meant](const Lifeline& lifeline) {
            return std::ranges::any_of(lifeline.shades, is_meant);
        });
    }

    /// Returns where its symbol goes.
    Spot add_entry(std::string_view words) {
        Label label = make_label(words, {.font_size = 9, .width = 200, .lines = 1});
        label.alignment = Alignment::left;
        const double width = symbol_width + label.width + 10;
        if (next_.x + width > corner_.x + width_) {
            next_ = {corner_.x, next_.y + line_height};
        }
        const Spot symbol{next_.x + (symbol_width / 2), next_.y + (line_height / 2)};
        canvas_->text(
            {{next_.x + symbol_width + (label.width / 2), symbol.y}, label.width, label.height()},
            label, palette::faint_ink);
        next_.x += width;
        return symbol;
    }

    void add_role(std::string_view words, Role role, Health health) {
        const Spot spot = add_entry(words);
        draw_role(*canvas_, role, health, {spot.x, spot.y - sample_reach}, spot.y + sample_reach);
    }

    void explain_roles() {
        for (const Role role : {Role::real, Role::ghost, Role::base, Role::absent}) {
            const auto is_meant = [role](const Shade& shade) {
                return shade.role == role && shade.health != Health::down;
            };
            if (!diagram_->subject.empty() && has_shade(is_meant)) {
                add_role(role == Role::absent
                             ? fmt::format("{} is absent", diagram_->subject)
                             : fmt::format("{} of {}", name_of(role), diagram_->subject),
                         role, Health::running);
            }
        }
    }

    void explain_other_shades() {
        if (has_shade([](const Shade& shade) { return shade.health == Health::still; })) {
            add_role("stands still", Role::absent, Health::still);
        }
        if (has_shade([](const Shade& shade) { return shade.health == Health::down; })) {
            add_role("down", Role::absent, Health::down);
        }
        if (has_shade(&Shade::is_storing)) {
            const Spot spot = add_entry("has stored messages");
            draw_storing(*canvas_, {spot.x - 6, spot.y - sample_reach}, spot.y + sample_reach);
        }
        if (has_shade(&Shade::is_cut_off)) {
            const Spot spot = add_entry("a link is held or cut");
            draw_cut_off(*canvas_, {spot.x + 10, spot.y - sample_reach - 1},
                         spot.y + sample_reach + 1);
        }
    }

    void explain_arrows() {
        const auto add_arrow = [this](std::string_view words, const Pen& pen, auto is_meant) {
            if (std::ranges::any_of(diagram_->rows, is_meant)) {
                const Spot spot = add_entry(words);
                canvas_->line({{spot.x - 12, spot.y - 4}, {spot.x + 8, spot.y + 4}}, pen);
            }
        };
        add_arrow("message", arrow_pen,
                  [](const Row& row) { return row.other_end != no_row && !row.is_overtaken; });
        add_arrow("overtaken message", overtaken_pen, &Row::is_overtaken);
        add_arrow("message with one end", loose_pen, [](const Row& row) {
            return row.kind != Row::Kind::note && row.other_end == no_row;
        });
    }

    Canvas* canvas_;
    const Diagram* diagram_;
    Spot corner_;
    Spot next_;
    double width_;
};

}  // namespace

double draw_legend(Canvas& canvas, const Diagram& diagram, Spot top_left, double width) {
    return Legend(canvas, diagram, top_left, width).draw();
}

}  // namespace ghostsim::traces::sequence
