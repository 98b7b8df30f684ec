#include <array>

#include <ghostsim/traces/map/symbols.hpp>
#include <ghostsim/traces/palette.hpp>

namespace ghostsim::traces::map {
namespace {

constexpr auto meanings = std::to_array<std::string_view>({
    "a real",
    "a ghost, in the cell that has it",
    "a real in flight",
    "where the real was last",
    "the violation's entity",
    "other reals",
    "a path",
    "a teleport or a restore",
    "from a real to its ghost",
    "a real's flight",
    "a cell's border",
    "ghost margin: a real here has a ghost next door",
    "its process has ended",
    "its process stands still",
    "a link of its process is cut or held",
});
static_assert(meanings.size() == index_of(Symbol::cut_off) + 1);

/// Lines that rise to the right, or fall.
void hatch(Sheet& sheet, const Box& box, const Pen& pen, bool rises) {
    constexpr double spacing = 11;
    for (int line = 1; line * spacing < box.width() + box.height(); ++line) {
        const double reach = line * spacing;
        const auto spot_at = [&](double across) {
            return Spot{box.left + across,
                        rises ? box.top + reach - across : box.bottom - reach + across};
        };
        sheet.line(spot_at(std::max(0.0, reach - box.height())),
                   spot_at(std::min(reach, box.width())), pen);
    }
}

}  // namespace

Symbol symbol_of(Marker::Kind kind) {
    constexpr std::array symbols{Symbol::real, Symbol::ghost, Symbol::in_flight, Symbol::gone};
    return symbols.at(index_of(kind));
}

Symbol symbol_of(Trail::Kind kind) {
    constexpr std::array symbols{Symbol::walk, Symbol::jump, Symbol::tether, Symbol::flight};
    return symbols.at(index_of(kind));
}

void Symbols::draw_at(Symbol symbol, Spot spot) {
    used_.insert(symbol);
    const auto square = [spot](double size) { return Box::around(spot, size, size); };
    if (symbol == Symbol::real) {
        sheet_->shape("circle", square(12), palette::real.line, {palette::ink});
    } else if (symbol == Symbol::ghost) {
        sheet_->shape("circle", square(11), "white", {palette::ghost.line, 2});
    } else if (symbol == Symbol::in_flight) {
        sheet_->shape("diamond", square(15), palette::buffer.fill, {palette::ink, 1.5});
    } else if (symbol == Symbol::gone) {
        const Box box = square(10);
        sheet_->line({box.left, box.top}, {box.right, box.bottom}, {palette::ink, 2.5});
        sheet_->line({box.left, box.bottom}, {box.right, box.top}, {palette::ink, 2.5});
    } else if (symbol == Symbol::violation) {
        sheet_->shape("box", square(marker_size - 1), no_colour, {palette::violation.line, 2});
    } else {
        sheet_->shape("circle", square(3.5), palette::faint_ink, {no_colour});
    }
}

void Symbols::draw_along(Symbol symbol, std::span<const Spot> spots) {
    used_.insert(symbol);
    Pen pen{palette::real.line, 1.6, symbol == Symbol::jump ? "dashed" : "solid"};
    if (symbol == Symbol::tether) {
        pen = {palette::ghost.line, 1.4, "dotted"};
    } else if (symbol == Symbol::flight) {
        pen = {palette::buffer.line, 2.5, "solid", true};
    }
    sheet_->line(spots, pen);
}

void Symbols::draw_over(Symbol symbol, const Box& box) {
    used_.insert(symbol);
    if (symbol == Symbol::border) {
        sheet_->shape("box", box, no_colour, {palette::ink, 1.8});
    } else if (symbol == Symbol::margin) {
        sheet_->shape("box", box, palette::ghost.fill, {no_colour});
    } else if (symbol == Symbol::cut_off) {
        sheet_->shape("box", box.grown(-4, -4), no_colour, {palette::fault.line, 2.5, "dashed"});
    } else {
        const bool has_ended = symbol == Symbol::ended;
        const Pen pen{has_ended ? "#b5b5b5" : "#e6b583"};
        hatch(*sheet_, box, pen, true);
        if (has_ended) {
            hatch(*sheet_, box, pen, false);
        }
    }
}

void Symbols::draw_legend() {
    constexpr std::size_t columns = 3;
    constexpr double column_width = ground_width / columns;
    constexpr double row_height = 28;
    constexpr LabelLimits limits{.font_size = 10, .width = column_width - 44, .lines = 2};
    std::size_t count = 0;
    double bottom = 0;
    for (const Symbol symbol : std::set(used_)) {
        const double left = static_cast<double>(count % columns) * column_width;
        bottom += count++ % columns == 0 ? row_height : 0;
        const Box sample = Box::around({left + 15, bottom - (row_height / 2)}, 30, 20);
        if (symbol <= Symbol::dot) {
            draw_at(symbol, sample.centre());
        } else if (symbol <= Symbol::flight) {
            const double y = sample.centre().y;
            draw_along(symbol, std::array{Spot{sample.left, y}, Spot{sample.right, y}});
        } else {
            draw_over(symbol, sample);
        }
        Label label = make_label(meanings.at(index_of(symbol)), limits);
        label.alignment = Alignment::left;
        sheet_->text({left + 38, bottom - row_height, left + column_width, bottom}, label,
                     palette::faint_ink);
    }
}

}  // namespace ghostsim::traces::map
