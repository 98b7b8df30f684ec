#include <array>

#include <fmt/format.h>

#include <ghostsim/traces/map/plot.hpp>
#include <ghostsim/traces/map/words.hpp>
#include <ghostsim/traces/palette.hpp>

namespace ghostsim::traces::map {
namespace {

constexpr LabelLimits tick_limits{.font_size = 9, .width = 56, .lines = 1};
constexpr LabelLimits marker_limits{.font_size = 11, .width = 170, .lines = 2};
constexpr LabelLimits ghost_limits{.font_size = 9.5, .width = 150, .lines = 2};
constexpr std::string_view label_backing = "#ffffffd8";
constexpr std::string_view ghost_ink = "#2f5587";
constexpr double bold_widening = 1.1;
constexpr double label_reach = 160;
/// A label that is further from its marker gets a line to it.
constexpr double leader_min = 20;

class Plotter {
public:
    Plotter(SpaceId space, const Subject& subject, const Ground& ground, Sheet& sheet,
            Symbols& symbols)
        : subject_(&subject),
          ground_(&ground),
          sheet_(&sheet),
          symbols_(&symbols),
          figures_(figures_of(space, subject, ground, placer_)) {}

    void draw() {
        draw_margins();
        draw_regions();
        draw_ticks();
        for (const Spot dot : figures_.dots) {
            symbols_->draw_at(Symbol::dot, dot);
        }
        for (const Trail& trail : figures_.trails) {
            symbols_->draw_along(symbol_of(trail.kind), trail.spots);
        }
        for (const Region& region : ground_->regions) {
            label_region(region);
        }
        for (const Marker& marker : figures_.markers) {
            label_marker(marker);
        }
        for (const Placed& placed : labels_) {
            sheet_->text(placed.box, placed.label, placed.colour, placed.is_bold, label_backing);
        }
        for (const Marker& marker : figures_.markers) {
            symbols_->draw_at(symbol_of(marker.kind), marker.spot);
            if (is_violating(marker)) {
                symbols_->draw_at(Symbol::violation, marker.spot);
            }
        }
    }

private:
    struct Placed {
        Box box;
        Label label;
        std::string_view colour;
        bool is_bold = false;
    };

    [[nodiscard]] const Names& names() const { return subject_->trace->names; }

    /// A ghost is to blame only on the violation's own node.
    [[nodiscard]] bool is_violating(const Marker& marker) const {
        return std::ranges::any_of(subject_->violations, [&](const Violation* violation) {
            return violation->entity == marker.entity &&
                   (marker.kind != Marker::Kind::ghost || violation->node == marker.node);
        });
    }

    static std::array<std::pair<Spot, Spot>, 4> sides_of(const Box& box) {
        return {{{{box.left, box.top}, {box.right, box.top}},
                 {{box.left, box.bottom}, {box.right, box.bottom}},
                 {{box.left, box.top}, {box.left, box.bottom}},
                 {{box.right, box.top}, {box.right, box.bottom}}}};
    }

    void draw_margins() {
        for (const Box& band : ground_->margins) {
            symbols_->draw_over(Symbol::margin, band);
        }
        const Box inside = ground_->frame.grown(-1, -1);
        for (const Box& reach : ground_->reaches) {
            for (const auto& [from, to] : sides_of(reach)) {
                if (inside.overlaps(Box::around(from.towards(to, 0.5), 1, 1))) {
                    sheet_->line(from, to, {"#a9c0df", 0.8});
                }
            }
        }
        if (ground_->bounds) {
            sheet_->shape("box", ground_->frame, no_colour, {palette::plain.line});
        }
    }

    void draw_regions() {
        for (const Region& region : ground_->regions) {
            const Process& process = subject_->scene.process(region.node);
            if (process.health != Process::Health::running) {
                symbols_->draw_over(process.has_ended() ? Symbol::ended : Symbol::standing_still,
                                    region.box);
            }
            if (!process.has_ended() &&
                !(process.cut_links.empty() && process.held_links.empty())) {
                symbols_->draw_over(Symbol::cut_off, region.box);
            }
        }
        for (const Region& region : ground_->regions) {
            if (region.is_to_scale) {
                symbols_->draw_over(Symbol::border, region.box);
            } else {
                sheet_->shape("box", region.box, no_colour, {palette::plain.line, 1.5, "rounded"});
            }
            for (const auto& [from, to] : sides_of(region.box)) {
                placer_.add_ink(from, to);
            }
        }
    }

    void draw_ticks() {
        const auto draw_tick = [&](const Tick& tick, bool is_of_x) {
            const Label label = make_label(tick.text, tick_limits);
            const Spot centre = is_of_x ? Spot{tick.place, ground_->frame.bottom + 17}
                                        : Spot{-12 - (label.width / 2), tick.place};
            if (const Box box = Box::around(centre, label.width + 2, label.height());
                placer_.is_free(box)) {
                placer_.reserve(box);
                sheet_->text(box, label, palette::faint_ink);
            }
        };
        for (const Tick& tick : ground_->x_ticks) {
            draw_tick(tick, true);
        }
        for (const Tick& tick : ground_->z_ticks) {
            draw_tick(tick, false);
        }
    }

    /// The first that no marker is near and no other cell claims, so that a name is not taken for
    /// another's.
    [[nodiscard]] Spot quiet_corner_of(const Box& room) const {
        constexpr double quiet = 90;
        const std::array<Spot, 4> corners{{{room.left, room.top},
                                           {room.right, room.top},
                                           {room.left, room.bottom},
                                           {room.right, room.bottom}}};
        return std::ranges::max(corners, {}, [&](Spot corner) {
            double nearest = quiet;
            for (const Marker& marker : figures_.markers) {
                nearest = std::min(nearest, marker.spot.distance_to(corner));
            }
            const auto claims = std::ranges::count_if(ground_->regions, [&](const Region& region) {
                return region.box.overlaps(Box::around(corner, 1, 1));
            });
            return std::pair(-claims, nearest);
        });
    }

    [[nodiscard]] Label details_of(const Region& region, double width) const {
        std::vector<std::string> remarks = troubles_of(region.node, *subject_);
        if (!region.remark.empty()) {
            remarks.insert(remarks.begin(), region.remark);
        }
        if (!figures_.dots.empty()) {
            remarks.push_back(count_of(region.real_count, "real") + ", " +
                              count_of(region.ghost_count, "ghost"));
        }
        Label details{.font_size = 10, .alignment = Alignment::left};
        for (const std::string& remark : remarks) {
            details.append(make_label(remark, {details.font_size, width, 2}));
        }
        return details;
    }

    void label_region(const Region& region) {
        const Box room = region.box.grown(-8, -8);
        const double width = std::min(room.width() - 16, 200.0);
        const bool is_culprit = subject_->is_violating(region.node);
        Label name = make_label(names().of(region.node) + (is_culprit ? " ✗ violation here" : ""),
                                {13, width / bold_widening, 2});
        name.alignment = Alignment::left;
        // A small cell gets only its name. The lines below the map say the rest.
        for (const Label& details : {details_of(region, width), Label{}}) {
            const auto box = placer_.place({std::max(name.width * bold_widening, details.width) + 2,
                                            name.height() + details.height(), quiet_corner_of(room),
                                            room, std::max(room.width(), room.height())});
            if (!box) {
                continue;
            }
            const double middle = box->top + name.height();
            labels_.push_back({{box->left, box->top, box->right, middle},
                               name,
                               is_culprit ? palette::violation.text : palette::ink,
                               true});
            if (!details.lines.empty()) {
                labels_.push_back(
                    {{box->left, middle, box->right, box->bottom}, details, palette::ink});
            }
            return;
        }
    }

    /// Among many ghosts, only one with news gets a label. Its tether says whose it is.
    [[nodiscard]] Label ghost_label(const Marker& marker, const Entity& entity) const {
        constexpr std::ptrdiff_t few = 6;
        const bool has_news = is_violating(marker) || entity.stored.contains(marker.node);
        if (!has_news && std::ranges::count(figures_.markers, marker.kind, &Marker::kind) > few) {
            return {};
        }
        Label label = make_label("ghost of " + names().of(marker.entity), ghost_limits);
        if (has_news) {
            for (const std::string& part : backlog_of(entity, marker.node)) {
                label.append(make_label(part, ghost_limits));
            }
        }
        return label;
    }

    void label_marker(const Marker& marker) {
        const Entity& entity = subject_->scene.entities.at(marker.entity);
        const bool is_ghost = marker.kind == Marker::Kind::ghost;
        Label label = is_ghost ? ghost_label(marker, entity)
                               : make_label(names().of(marker.entity), marker_limits);
        if (!is_ghost) {
            label.append(make_label(marker.kind == Marker::Kind::real
                                        ? "real on " + names().of(marker.node)
                                        : absence_of(entity, names()),
                                    marker_limits));
        }
        if (label.lines.empty()) {
            return;
        }
        const auto box = placer_.place(
            {label.width + 4, label.height() + 2, marker.spot, ground_->whole.grown(8, 8),
             is_ghost && !is_violating(marker) ? 2 * leader_min : label_reach});
        if (!box) {
            return;
        }
        const std::string_view colour = is_ghost ? ghost_ink : palette::ink;
        labels_.push_back({*box, label, is_violating(marker) ? palette::violation.text : colour});
        if (const Spot end = box->nearest_to(marker.spot);
            end.distance_to(marker.spot) > leader_min) {
            sheet_->line(marker.spot, end, {palette::faint_ink, 0.6});
            placer_.add_ink(marker.spot, end);
        }
    }

    const Subject* subject_;
    const Ground* ground_;
    Sheet* sheet_;
    Symbols* symbols_;
    Placer placer_;
    Figures figures_;
    std::vector<Placed> labels_;
};

}  // namespace

void draw_plot(SpaceId space, const Subject& subject, const Ground& ground, Sheet& sheet,
               Symbols& symbols) {
    Plotter(space, subject, ground, sheet, symbols).draw();
}

}  // namespace ghostsim::traces::map
