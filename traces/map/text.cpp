#include <array>

#include <fmt/format.h>

#include <ghostsim/traces/escape.hpp>
#include <ghostsim/traces/map/figures.hpp>
#include <ghostsim/traces/map/view.hpp>
#include <ghostsim/traces/map/words.hpp>
#include <ghostsim/traces/selection.hpp>

namespace ghostsim::traces::map {
namespace {

/// How many points of the page one character stands for.
constexpr double column_width = 8;
constexpr double row_height = 16;
constexpr std::size_t gutter = 9;

class Grid {
public:
    explicit Grid(const Box& whole)
        : rows_(row_of(whole.bottom) + 2, std::vector<Square>(column_of(whole.right) + gutter)) {}

    static std::size_t column_of(double x) {
        return gutter + std::lround(std::max(0.0, x) / column_width);
    }
    static std::size_t row_of(double y) { return std::lround(std::max(0.0, y) / row_height); }

    void fill(const Box& box, char letter) {
        for (std::size_t row = row_of(box.top); row <= row_of(box.bottom); ++row) {
            for (std::size_t column = column_of(box.left); column <= column_of(box.right);
                 ++column) {
                rows_[row][column].text = letter;
            }
        }
    }

    void draw_line(Spot from, Spot to, char letter) {
        const long count = std::lround(from.distance_to(to) / 4) + 1;
        for (long step = 0; step <= count; ++step) {
            const double share = static_cast<double>(step) / static_cast<double>(count);
            fill(Box::around(from.towards(to, share), 0, 0), letter);
        }
    }

    void draw_outline(const Box& box) {
        for (const double y : {box.top, box.bottom}) {
            fill({box.left, y, box.right, y}, '-');
        }
        for (const double x : {box.left, box.right}) {
            fill({x, box.top, x, box.bottom}, '|');
        }
    }

    void draw_corners(const Box& box) {
        for (const double y : {box.top, box.bottom}) {
            for (const double x : {box.left, box.right}) {
                fill({x, y, x, y}, '+');
            }
        }
    }

    /// Unless it would cover another word. The text must be printable.
    bool write(std::size_t row, std::size_t column, const std::string& text) {
        const std::size_t width = columns_of(text);
        if (row >= rows_.size() || width == 0 || column + width > rows_[row].size()) {
            return false;
        }
        const std::span squares = std::span(rows_[row]).subspan(column, width);
        if (std::ranges::any_of(squares, &Square::is_word)) {
            return false;
        }
        std::ranges::fill(squares, Square{"", true});
        squares.front().text = text;
        return true;
    }

    /// In the nearest row that has room.
    void write_near(Spot spot, const std::string& text) {
        for (const int shift : {0, 1, -1, 2, -2, 3, -3}) {
            if (write(row_of(spot.y + (shift * row_height)), column_of(spot.x), text)) {
                return;
            }
        }
    }

    [[nodiscard]] std::string text() const {
        std::string text;
        for (const std::vector<Square>& row : rows_) {
            for (const Square& square : row) {
                text += square.text;
            }
            text.erase(text.find_last_not_of(' ') + 1);
            text += '\n';
        }
        return text;
    }

private:
    struct Square {
        /// A word is all in its first square.
        std::string text = " ";
        bool is_word = false;
    };

    std::vector<std::vector<Square>> rows_;
};

std::string lines_of(std::string_view text, std::string_view margin = "") {
    std::string lines;
    for (const std::string& line : wrap(text, 96, 8)) {
        lines += fmt::format("{:{}}{}\n", lines.empty() ? margin : "", margin.size(), line);
    }
    return lines;
}

std::size_t number_of(EntityId entity, const Subject& subject) {
    return std::ranges::find(subject.featured, entity) - subject.featured.begin() + 1;
}

void draw_ground(Grid& grid, const Ground& ground, const Scene& scene) {
    for (const Box& band : ground.margins) {
        grid.fill(band, '.');
    }
    if (ground.bounds) {
        grid.draw_outline(ground.frame);
        grid.draw_corners(ground.frame);
    }
    for (const Region& region : ground.regions) {
        if (const Process& process = scene.process(region.node);
            process.health != Process::Health::running) {
            grid.fill(region.box, process.has_ended() ? '#' : '/');
        }
    }
    for (const auto draw : {&Grid::draw_outline, &Grid::draw_corners}) {
        for (const Region& region : ground.regions) {
            (grid.*draw)(region.box);
        }
    }
    for (const Tick& tick : ground.x_ticks) {
        grid.write(Grid::row_of(ground.frame.bottom) + 1, Grid::column_of(tick.place),
                   tick.text + ' ');
    }
    for (const Tick& tick : ground.z_ticks) {
        if (tick.text.size() < gutter) {
            grid.write(Grid::row_of(tick.place), 0, fmt::format("{:>{}}", tick.text, gutter - 1));
        }
    }
}

void write_name(Grid& grid, const Region& region, const Names& names) {
    const std::size_t left = Grid::column_of(region.box.left) + 1;
    const std::size_t right = Grid::column_of(region.box.right);
    if (right < left + 3) {
        return;
    }
    const std::string words =
        names.of(region.node) + (region.remark.empty() ? "" : ": ") + region.remark;
    for (const std::string& name : wrap(words, right - left - 2, 1)) {
        for (std::size_t row = Grid::row_of(region.box.top) + 1;
             row < Grid::row_of(region.box.bottom) && !grid.write(row, left, ' ' + name + ' ');) {
            ++row;
        }
    }
}

std::string plot_of(SpaceId space, const Subject& subject, const Ground& ground) {
    Placer placer;
    const Figures figures = figures_of(space, subject, ground, placer);
    Grid grid(ground.whole);
    draw_ground(grid, ground, subject.scene);
    for (const Spot dot : figures.dots) {
        grid.draw_line(dot, dot, '"');
    }
    for (const Trail& trail : figures.trails) {
        for (std::size_t index = 1; trail.kind == Trail::Kind::walk && index < trail.spots.size();
             ++index) {
            grid.draw_line(trail.spots[index - 1], trail.spots[index], '*');
        }
    }
    for (const Marker& marker : figures.markers) {
        constexpr std::array letters{'@', 'o', '>', 'x'};
        grid.write_near(marker.spot, fmt::format("{}{}", letters.at(index_of(marker.kind)),
                                                 number_of(marker.entity, subject)));
    }
    for (const Region& region : ground.regions) {
        write_name(grid, region, subject.trace->names);
    }
    return grid.text();
}

}  // namespace

std::string to_text(const Subject& subject, const std::vector<Ground>& grounds) {
    std::string text =
        lines_of(subject.trace->title) + lines_of(subject.caption) + lines_of(subject.cut);
    for (const Violation* violation : subject.violations) {
        text += lines_of(describe(*violation), "!! ");
    }
    for (std::size_t index = 0; index < grounds.size(); ++index) {
        const SpaceId space = subject.spaces[index];
        text += '\n' +
                lines_of(heading_of(space, grounds[index].ghost_distance, subject.trace->names)) +
                plot_of(space, subject, grounds[index]);
    }
    text += '\n';
    for (const EntityId entity : subject.featured) {
        text +=
            lines_of(account_of(entity, subject), fmt::format("{}  ", number_of(entity, subject)));
    }
    for (const std::string& account : process_accounts(subject)) {
        text += lines_of(account, "   ");
    }
    return text +
           "\n@ real   o ghost, in the cell that has it   > in flight   x last seen   \" other "
           "reals\n"
           "* path   . ghost margin   # process has ended   / process stands still\n";
}

}  // namespace ghostsim::traces::map
