#include <ghostsim/traces/map/plot.hpp>
#include <ghostsim/traces/map/view.hpp>
#include <ghostsim/traces/map/words.hpp>
#include <ghostsim/traces/palette.hpp>
#include <ghostsim/traces/selection.hpp>

namespace ghostsim::traces::map {
namespace {

/// Puts the parts of a map one below the other.
class Column {
public:
    explicit Column(Sheet& sheet) : sheet_(&sheet) {}

    void skip(double height) {
        top_ += height;
        sheet_->move_origin({0, top_});
    }

    void add_paragraph(std::string_view text, double font_size, std::string_view colour,
                       bool is_bold = false) {
        const Label label = left_aligned(text, {font_size, ground_width * (is_bold ? 0.9 : 1), 4});
        if (!label.lines.empty()) {
            sheet_->text({0, 0, ground_width, label.height()}, label, colour, is_bold);
            skip(label.height() + 4);
        }
    }

    void add_violation(const Violation& violation) {
        constexpr double padding = 8;
        const Label label =
            left_aligned(describe(violation), {12, ground_width - (2 * padding), 8});
        const Box box{0, 4, ground_width, label.height() + 4 + (2 * padding)};
        sheet_->shape("box", box, palette::violation.fill, {palette::violation.line, 2});
        sheet_->text(box.grown(-padding, -padding), label, palette::violation.text);
        skip(box.bottom + 4);
    }

private:
    static Label left_aligned(std::string_view text, const LabelLimits& limits) {
        Label label = make_label(text, limits);
        label.alignment = Alignment::left;
        return label;
    }

    Sheet* sheet_;
    double top_ = 0;
};

}  // namespace

std::string to_dot(const Subject& subject, const std::vector<Ground>& grounds) {
    Sheet sheet;
    Symbols symbols(sheet);
    Column column(sheet);
    column.add_paragraph(subject.trace->title, 16, palette::ink, true);
    column.add_paragraph(subject.caption, 11, palette::faint_ink);
    column.add_paragraph(subject.cut, 11, palette::faint_ink);
    for (const Violation* violation : subject.violations) {
        column.add_violation(*violation);
    }
    for (std::size_t index = 0; index < grounds.size(); ++index) {
        const SpaceId space = subject.spaces[index];
        const Ground& ground = grounds[index];
        column.skip(8);
        column.add_paragraph(heading_of(space, ground.ghost_distance, subject.trace->names), 12,
                             palette::ink, true);
        column.skip(8);
        draw_plot(space, subject, ground, sheet, symbols);
        column.skip(ground.whole.bottom + 28);
    }
    for (const EntityId entity : subject.featured) {
        column.add_paragraph(account_of(entity, subject), 11,
                             subject.is_violating(entity) ? palette::violation.text : palette::ink);
    }
    for (const std::string& account : process_accounts(subject)) {
        column.add_paragraph(account, 11, palette::ink);
    }
    column.skip(8);
    symbols.draw_legend();
    return sheet.dot();
}

}  // namespace ghostsim::traces::map
